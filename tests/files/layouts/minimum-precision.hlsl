// Minimum-precision variables share no row with others.
// dxc: -T cs_6_0
// has: cbufferLoadLegacy.i32\(.*, i32 5\)
// has: cbufferLoadLegacy.i32\(.*, i32 7\)
RWStructuredBuffer<uint> o;
cbuffer C { min16float a; float2 b[4]; uint x; min16float c[2]; uint y; };
[numthreads(1, 1, 1)] void main() { o[0] = x; o[1] = y; }
