#version 450
layout(vertices = 2) out;
void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[2 * gl_InvocationID].gl_Position;
    gl_TessLevelOuter[0] = 3;
    // Lines have no inner factors, but the shader can still keep a number in one.
    gl_TessLevelInner[1] = 6;
    gl_TessLevelOuter[1] = gl_TessLevelInner[1] + 1;
}
