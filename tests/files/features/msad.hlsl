// `msad4` is a feature.
// dxc: -T cs_6_0
// has: shader-extensions-11.1
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { o[0] = msad4(i, uint2(1, 2), 3).x; }
