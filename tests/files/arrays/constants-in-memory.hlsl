// An array that is only given constants is a table, even if a loop gives them. Two for one element rule that out.
// dxc: -T cs_6_0 -E once
// lacks: alloca
// dxc: -T cs_6_0 -E twice
// has: alloca
RWStructuredBuffer<uint> o;
static const uint primes[6] = {2, 3, 5, 7, 11, 13};
[numthreads(1, 1, 1)] void once() {
    uint list[6];
    for (uint i = 0; i < o[0]; i++) {
        o[i + 1] = i > 0 ? list[o[i]] : 0;
        list = primes;
    }
}
[numthreads(1, 1, 1)] void twice() {
    uint list[6] = primes;
    if (o[0]) list[2] = 9;
    o[1] = list[o[2]];
}
