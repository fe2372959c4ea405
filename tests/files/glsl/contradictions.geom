// dxc: -T gs_6_0
// error: contradicts an earlier layout
// error: only one interpolation
// error: only one place of sampling
// error: `gl_Position` is a `vec4`, not a `vec2`
// error: `forgets` never returns its `float`
// error: `max_vertices` needs a value
// error: `points` takes no value
#version 450
layout(points) in;
layout(lines) in;
layout(points, max_vertices = 3) out;
layout(max_vertices = 4) out;
layout(location = 0) flat smooth out vec4 first;
layout(location = 1) centroid sample out vec4 second;
out vec2 gl_Position;
float forgets() {}
layout(max_vertices) out;
layout(points = 1) out;
void main() {}
