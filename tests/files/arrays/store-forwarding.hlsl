// What was just stored is not loaded.
// dxc: -T cs_6_0
// lacks: = load\s
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { uint a[8]; a[i] = 5; o[0] = a[i]; }
