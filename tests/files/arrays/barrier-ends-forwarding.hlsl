// After a barrier, other threads' stores may show.
// dxc: -T cs_6_0
// has: (?s); Barrier.*= load\s
RWBuffer<uint> o;
groupshared uint tile[8];
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
    tile[i] = 5; GroupMemoryBarrierWithGroupSync(); o[0] = tile[i];
}
