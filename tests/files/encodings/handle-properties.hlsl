// Structs and matrices state their base alignment, and vectors do not. A 64-bit number is one component.
// dxc: -T cs_6_6 -enable-16bit-types
// has: i32 4620, i32 16
// has: i32 780, i32 24
// has: i32 268, i32 8
// has: i32 12, i32 12
// has: i32 4106, i32 261
// has: i32 10, i32 517
struct Item { float3 at; uint tag; };
struct Wide { uint tag; uint64_t big[2]; };
RWStructuredBuffer<Item> items;
StructuredBuffer<Wide> wides;
StructuredBuffer<half2x2> turns;
StructuredBuffer<uint3> vectors;
RWBuffer<uint64_t> longs;
Buffer<uint64_t2> pairs;

[numthreads(1, 1, 1)] void main() {
    items[0].tag = wides[0].tag + turns[0]._11 + vectors[0].x;
    longs[0] += pairs[0].x;
}
