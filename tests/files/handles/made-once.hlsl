// One handle serves every branch.
// dxc: -T cs_6_6
// lacks: (?s); CreateHandleFromBinding.*; CreateHandleFromBinding
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { if (i > 2) o[0] = 1; else o[1] = 2; }
