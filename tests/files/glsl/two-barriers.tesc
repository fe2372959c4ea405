// The first invocation sees the outer factors that the later ones have written.
// dxc: -T hs_6_0
// has: fadd
#version 450
layout(vertices = 3) out;
layout(triangles, equal_spacing, cw) in;
void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    barrier();
    gl_TessLevelOuter[gl_InvocationID] = gl_out[gl_InvocationID].gl_Position.x;
    barrier();
    if (gl_InvocationID == 0) gl_TessLevelInner[0] = gl_TessLevelOuter[1] + gl_TessLevelOuter[2];
}
