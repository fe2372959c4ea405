#version 450
layout(vertices = 2) out;
void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[2 * gl_InvocationID].gl_Position;
    gl_TessLevelOuter[0] = 3;
    gl_TessLevelOuter[1] = 7;
}
