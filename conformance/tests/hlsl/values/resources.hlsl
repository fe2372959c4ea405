// compile: cs_6_0
// compile: cs_6_6
#include "check.hlsli"

struct Item { uint3 key; bool is_set; float weights[3]; };
struct Light { float3 colour; float falloff[2]; };
RWStructuredBuffer<Item> items : register(u2);
cbuffer Constants : register(b0) { float first; float3 fits; float2 pair; Light lights[2]; float after; };
// Four by four texels, each of which is its own number.
Texture2D<float> image : register(t1);
SamplerState nearest : register(s0);

struct View {
    RWByteAddressBuffer buffer;
    uint start;
    void put(uint at, uint value) { buffer.Store(start + 4 * at, value); }
};
View view_of(RWByteAddressBuffer buffer, uint start) { View view = { buffer, start }; return view; }
float falloff_of(Light light, int band) { return light.falloff[band]; }
static Texture2D<float> alias = image;

MAIN {
    SAME(float4(first, fits), float4(0, 1, 2, 3));
    SAME(pair.y, 5);
    SAME(lights[n(1)].colour, float3(20, 21, 22));
    SAME(falloff_of(lights[n(1)], n(1)), 28);
    SAME(fits[n(2)], 3);
    SAME(after, 29);

    Item item = { n(1), n(2), n(3), true, 4, 5, 6 };
    items[n(1)] = item;
    items[1].key.zx = uint2(30, 10);
    items[1].weights[n(2)] *= 2;
    uint old;
    InterlockedMax(items[1].key.y, 20, old);
    SAME(uint4(items[1].key, old), uint4(10, 20, 30, 2));
    SAME(items.Load(1).weights[2] + items[1].is_set, 13);
    uint count, stride;
    items.GetDimensions(count, stride);
    SAME(uint2(count, stride), uint2(8, 28));

    view_of(memory, 8).put(n(1), 77);
    memory.InterlockedCompareExchange(12, 77, 78, old);
    SAME(uint2(memory.Load(12), old), uint2(78, 77));

    float width, height, levels;
    alias.GetDimensions(0, width, height, levels);
    SAME(float3(width, height, levels), float3(4, 4, 1));
    SAME(image[uint2(n(1), n(2))], 9);
    SAME(image.mips[0][uint2(3, n(0))], 3);
    SAME(image.Load(int3(n(1), 1, 0), int2(1, 1)), 10);
    SAME(alias.SampleLevel(nearest, float2(f(5), f(3)) / 8, 0), 6);
    SAME(image.GatherRed(nearest, f(1) / 4), float4(4, 5, 1, 0));
    SAME(image.GatherRed(nearest, f(1) / 4, int2(0, 0), int2(1, 0), int2(0, 2), int2(2, 2)), float4(4, 6, 9, 10));
}
