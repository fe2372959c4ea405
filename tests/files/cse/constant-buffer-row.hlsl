// One load serves every member of a row.
// dxc: -T cs_6_0
// lacks: (?s); CBufferLoadLegacy.*; CBufferLoadLegacy
RWBuffer<float> f;
cbuffer C { float a; float2 b; float c; };
[numthreads(1, 1, 1)] void main() { f[0] = a + b.y; f[1] = c; }
