// 64-bit integers are a feature.
// dxc: -T cs_6_0
// has: int64
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { o[0] = uint(uint64_t(i) * o[1] >> 32); }
