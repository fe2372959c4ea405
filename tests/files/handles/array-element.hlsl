// An element's index counts from register zero.
// dxc: -T cs_6_0
// has: add i32 %\d+, 4
// has: createHandle.*i32 6, i1 false
RWBuffer<uint> all[8] : register(u4);
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { all[i][0] = all[2][0]; }
