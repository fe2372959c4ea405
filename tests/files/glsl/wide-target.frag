// dxc: -T ps_6_0
// error: a fragment's output cannot have 64 bits
#version 460
layout(location = 0) out double depth;
void main() { depth = 1; }
