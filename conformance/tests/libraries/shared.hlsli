struct Pose {
    float2x3 bend;
    row_major int2x2 turn;
    float1 weight;
    bool2 flags;
};

struct Source {
    ByteAddressBuffer words;
    uint offset;
};

cbuffer Frame : register(b0) {
    float4 tint;
    float2x2 spin;
};
RWByteAddressBuffer log : register(u2);

float2x3 combine(float2x3 a, row_major float2x3 b, inout float2x3 c, inout row_major float2x3 d);
bool2x2 flipped(bool2x2 bits, out bool2x2 kept);
uint3x1 doubled(uint3x1 column, half1x2 halves);
float1 single(float1 a, inout float1 b, bool2 c, inout bool d);
Pose posed(Pose pose, uint row);
float summed(float2x2 all[2], out float2 sums[2]);
uint next();
void restart(uint from);
float tinted(uint channel);
float curved(float x);

#ifdef RESOURCES
uint first(ByteAddressBuffer words);
uint held(Source source);
RWByteAddressBuffer chosen();
#endif
