// A method reads an object that threads share when it says so: here, after its barrier.
// dxc: -T cs_6_0 -E in_shared
// has: (?s)barrier\(.*= load i32
// dxc: -T cs_6_0 -E in_buffer
// has: (?s)barrier\(.*= call.*bufferLoad
struct Total {
    uint sum;
    uint settled() { AllMemoryBarrierWithGroupSync(); return sum; }
};
groupshared Total total;
RWStructuredBuffer<Total> totals;
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void in_shared(uint i : SV_GroupIndex) { if (i == 0) total.sum = 5; o[i] = total.settled(); }
[numthreads(8, 1, 1)] void in_buffer(uint i : SV_GroupIndex) { if (i == 0) totals[0].sum = 5; o[i] = totals[0].settled(); }
