// An array of constants is a global table.
// dxc: -T cs_6_0
// has: constant \[6 x i32\]
// lacks: alloca
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { uint a[6] = {2, 3, 5, 7, 11, 13}; o[0] = a[i]; }
