// A short `if` without effects becomes a select.
// dxc: -T cs_6_0
// has: select
// lacks: \sbr\s
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { uint x = 7; if (i > 2) x = i * 3; o[0] = x; }
