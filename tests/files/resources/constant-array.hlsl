// A computed index into a constant buffer picks a row.
// dxc: -T cs_6_0
// has: cbufferLoadLegacy.f32\(i32 59, [^,]*, i32 %
// lacks: alloca
RWBuffer<float> f;
cbuffer C { float first; float2 rows[8]; };
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { f[0] = rows[i].y; }
