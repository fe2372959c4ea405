// Within a declaration the last value counts, and another declaration may say the same.
// dxc: -T gs_6_0
#version 450
layout(points) in;
layout(points, max_vertices = 3, max_vertices = 5) out;
layout(max_vertices = 5) out;
void main() {
    gl_Position = vec4(1);
    EmitVertex();
}
