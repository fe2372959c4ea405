// 64-bit atomics on groupshared memory are a feature of their own.
// dxc: -T cs_6_6
// has: atomic-int64-groupshared
groupshared uint64_t total;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { InterlockedAdd(total, i); }
