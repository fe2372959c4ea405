#version 450
layout(triangles) in;
layout(location = 0) patch in float edges[3];
layout(location = 3) patch in float turned[3];
layout(location = 6) patch in float sums[3];
layout(location = 0) out vec4 colour;
layout(location = 1) out vec4 levels;
void main() {
    gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
    colour = vec4(sums[0], sums[1], sums[2], edges[1]);
    levels = vec4(gl_TessLevelOuter[0], gl_TessLevelOuter[2], gl_TessLevelInner[0], turned[2]);
}
