// `after` is only ever a copy of `before`, which then stays as it is. So it needs no memory and no loop.
// dxc: -T cs_6_0
// lacks: phi|@after
// An atomic operation is a write too.
// dxc: -T cs_6_0 -D ATOMIC
// has: phi i32
struct Block { uint words[64]; };
groupshared Block before, after;
RWStructuredBuffer<uint> output;

[numthreads(64, 1, 1)]
void main(uint i : SV_GroupIndex) {
    before.words[i] = 3 * i;
    GroupMemoryBarrierWithGroupSync();
    if (i == 0) after = before;
    GroupMemoryBarrierWithGroupSync();
#ifdef ATOMIC
    InterlockedAdd(after.words[i], 1);
#endif
    output[i] = after.words[63 - i];
}
