// A store at another computed index may overwrite it.
// dxc: -T cs_6_0
// has: = load\s
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { uint a[8]; a[i] = 5; a[o[1]] = 6; o[0] = a[i]; }
