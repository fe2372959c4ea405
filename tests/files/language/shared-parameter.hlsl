// A `groupshared` parameter is its argument, and no copy.
// dxc: -T cs_6_0
// has: atomicrmw add
// lacks: alloca
groupshared uint counts[64];
groupshared uint total;
RWBuffer<uint> result;

void add(groupshared uint sum, uint n) { InterlockedAdd(sum, n); }
uint neighbour(groupshared uint all[64], uint thread) {
    all[thread] = thread;
    GroupMemoryBarrierWithGroupSync();
    return all[thread ^ 1];
}

[numthreads(64, 1, 1)] void main(uint thread : SV_GroupIndex) {
    add(total, neighbour(counts, thread));
    result[thread] = total;
}
