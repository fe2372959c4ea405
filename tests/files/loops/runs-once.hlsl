// `do … while (false)` is no loop.
// dxc: -T cs_6_0
// lacks: \sbr\s
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { do { o[0] = i; } while (false); }
