// A computed index into a few elements becomes selects.
// dxc: -T cs_6_0
// lacks: alloca
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { uint a[3] = {o[1], o[2], o[3]}; o[0] = a[i]; }
