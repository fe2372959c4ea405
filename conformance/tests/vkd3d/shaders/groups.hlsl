// compile: cs_6_0
// compile: cs_6_0 -Od
// Threads that work together, through groupshared memory, atomics, waves and a counter.
RWStructuredBuffer<uint4> results : register(u0);
RWStructuredBuffer<uint> tickets : register(u1);
Buffer<uint> numbers : register(t0);

groupshared uint2 tile[8];
groupshared uint total;

[numthreads(4, 2, 1)]
void main(uint i : SV_GroupIndex, uint3 group : SV_GroupID) {
    uint id = 8 * group.x + i, before;
    if (i == 0) total = 0;
    tile[i] = uint2(numbers[id], i);
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(total, tile[i].x, before);
    GroupMemoryBarrierWithGroupSync();
    results[id] = uint4(tile[7 - i].x, total, WaveActiveBitOr(group.x + 1), tile[(i + 1) % 8].y);
    tickets[tickets.IncrementCounter()] = 7;
}
