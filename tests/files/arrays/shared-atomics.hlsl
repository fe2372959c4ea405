// Atomics on groupshared memory are LLVM's own.
// dxc: -T cs_6_0
// has: atomicrmw umax
// has: cmpxchg
RWBuffer<uint> o;
groupshared uint count;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
    uint before; InterlockedMax(count, i, before); InterlockedCompareExchange(count, 1, before, o[0]);
}
