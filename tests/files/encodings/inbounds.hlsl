// A computed index may lie past the end, so its pointer is not `inbounds`. A constant one is.
// dxc: -T cs_6_0
// lacks: getelementptr inbounds .*, i32 %
// has: getelementptr inbounds .*, i32 3\b
RWBuffer<uint> results;
groupshared uint tile[64];
groupshared struct { uint2 pairs[8]; } records[2];

[numthreads(64, 1, 1)] void main(uint i : SV_GroupIndex) {
    uint local[8];
    local[i] = tile[3];
    InterlockedAdd(records[1].pairs[i].y, 1);
    results[i] = tile[i - 1] + local[i + 1];
}
