// A condition that is widened and tested again is the condition.
// dxc: -T cs_6_0
// lacks: zext
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { uint wide = i > 3; o[0] = wide != 0 ? 5 : 9; }
