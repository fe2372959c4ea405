// Each vector of a matrix of 16-bit numbers takes a whole row, the last one too.
// dxc: -T cs_6_2 -enable-16bit-types
// has: cbufferLoadLegacy.i32\(.*, i32 4\)
RWStructuredBuffer<uint> o;
cbuffer C { half4x4 m; uint after; };
[numthreads(1, 1, 1)] void main() { o[0] = after; }
