// dxc: -T vs_6_0
// has: fmul float
#version 450
#pragma STDGL invariant(all)
layout(location = 0) in float depth;
void main() { gl_Position = vec4(3 * depth); }
