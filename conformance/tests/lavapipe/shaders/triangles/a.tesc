#version 450
layout(vertices = 3) out;
layout(location = 0) in vec4 levels[];
layout(location = 0) out mat2 frame[];
void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    gl_out[gl_InvocationID].gl_ClipDistance[1] = levels[gl_InvocationID].x - 0.2;
    frame[gl_InvocationID] = mat2(levels[gl_InvocationID + 1]);
    if (gl_InvocationID != 0) return;
    // Some patches are culled.
    gl_TessLevelOuter = float[](8 * levels[0].x, 2 + levels[1].y, 4, 0);
    gl_TessLevelInner = float[](3 + levels[2].z, 0);
}
