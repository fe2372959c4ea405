// A buffer has a counter if the code uses one.
// dxc: -T cs_6_6
// has: i1 false, i1 true, i1 false
AppendStructuredBuffer<uint> list;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { list.Append(i); }
