// Buffers share a register only if they state one binding.
// dxc: -T cs_6_0
// error: at u0, space0 overlaps
#version 450
layout(local_size_x = 1) in;
buffer First { int first; };
buffer Second { int second; };
void main() { first = second; }
