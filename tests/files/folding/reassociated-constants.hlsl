// Constants in a chain of one operation are combined.
// dxc: -T cs_6_0
// has: add i32 %\d+, 12
// has: mul i32 %\d+, 15
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { o[0] = i + 5 + 7; o[1] = i * 3 * 5; }
