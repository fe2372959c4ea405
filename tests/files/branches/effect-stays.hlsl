// An arm that stores keeps its branch.
// dxc: -T cs_6_0
// has: br i1
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { if (i > 2) o[0] = 1; }
