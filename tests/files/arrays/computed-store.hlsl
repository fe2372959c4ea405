// A computed store into a longer array needs memory.
// dxc: -T cs_6_0
// has: alloca \[8 x i32\]
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { uint a[8]; a[i] = 1; o[0] = a[o[1]]; }
