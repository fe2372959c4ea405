// dxc: -T cs_6_0
// One parameter stands for a texel, a member of a buffer's element and groupshared memory, through a second call.
struct Cell { float weight; uint hits; uint misses; };
RWTexture2D<uint> image;
RWStructuredBuffer<Cell> cells;
groupshared uint total;

void add(inout uint sum, uint amount) { InterlockedAdd(sum, amount); }
void count(inout uint sum) { add(sum, 1); }

[numthreads(8, 8, 1)]
void main(uint2 id : SV_DispatchThreadID) {
    count(image[id]);
    count(cells[id.x].hits);
    if (id.y == 0) count(cells[id.x].misses);
    count(total);
    count(image[id.yx]);
}
