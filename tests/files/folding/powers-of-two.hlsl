// Unsigned division by a power of two is a shift, and its remainder a mask.
// dxc: -T cs_6_0
// lacks: udiv|urem
RWBuffer<uint> o;
[numthreads(1, 1, 1)] void main() { uint x = o[0]; o[0] = x / 8; o[1] = x % 8; o[2] = x * 8; }
