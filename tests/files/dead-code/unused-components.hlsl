// Only the components that are used are extracted.
// dxc: -T cs_6_2
// lacks: extractvalue .*, [23]
RWBuffer<float> f;
StructuredBuffer<float4> source;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { float4 v = source[i]; f[0] = v.x + v.y; }
