// An inlined function's returns meet in a phi.
// dxc: -T cs_6_0
// has: phi i32
RWBuffer<uint> o;
uint pick(uint i) { if (i > 2) return o[1]; o[2] = i; return 5; }
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { o[0] = pick(i); }
