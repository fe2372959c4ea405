// dxc: -T hs_6_0
// error: barrier must be in its main function, and in no loop
#version 450
layout(vertices = 2) out;
layout(isolines, equal_spacing) in;
void main() {
    for (int round = 0; round < 2; round++) {
        gl_TessLevelOuter[gl_InvocationID] += gl_TessLevelOuter[1 - gl_InvocationID];
        barrier();
    }
}
