// A copy is not read through once it, or what it was made of, may have changed.
// dxc: -T cs_6_0 -E copy_changes
// has: alloca
// dxc: -T cs_6_0 -E buffer_changes
// has: alloca
// dxc: -T cs_6_0 -E others_write
// has: alloca
// dxc: -T cs_6_0 -E loop_writes
// has: alloca
struct Row { uint cells[5]; };
RWStructuredBuffer<Row> rows;
RWBuffer<uint> o;
groupshared Row tile;

[numthreads(8, 1, 1)] void copy_changes(uint i : SV_GroupIndex) { Row r = rows[0]; r.cells[2] = 7; o[0] = r.cells[i]; }
[numthreads(8, 1, 1)] void buffer_changes(uint i : SV_GroupIndex) { Row r = rows[0]; rows[0].cells[2] = 7; o[0] = r.cells[i]; }
[numthreads(8, 1, 1)] void others_write(uint i : SV_GroupIndex) {
    tile.cells[i] = i;
    Row r = tile;
    GroupMemoryBarrierWithGroupSync();
    o[0] = r.cells[i ^ 1];
}
[numthreads(8, 1, 1)] void loop_writes(uint i : SV_GroupIndex) {
    Row r = rows[0];
    for (uint k = 0; k < i; k++) rows[0].cells[k + 1] = r.cells[k];
}
