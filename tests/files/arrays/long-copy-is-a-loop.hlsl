// A long copy or fill that must happen is a loop.
// dxc: -T cs_6_0 -E copied
// has: phi i32
// dxc: -T cs_6_0 -E fetched
// has: phi i32
// dxc: -T cs_6_0 -E cleared
// has: phi i32
struct Tile { float2 cells[100]; uint count; };
StructuredBuffer<Tile> tiles;
RWBuffer<float> o;
groupshared Tile front, back;

void show(uint i) { GroupMemoryBarrierWithGroupSync(); o[i] = back.cells[i].y + back.count; }

[numthreads(8, 1, 1)] void copied(uint i : SV_GroupIndex) {
    front.cells[i] = i;
    front.count = 8;
    back = front;
    front.cells[i] = 0;
    show(i);
}
[numthreads(8, 1, 1)] void fetched(uint i : SV_GroupIndex) { back = tiles[3]; show(i); }
[numthreads(8, 1, 1)] void cleared(uint i : SV_GroupIndex) { back = (Tile)0; show(i); }
