struct Pose {
    float2x3 bend;
    row_major int2x2 turn;
    float1 weight;
    bool2 flags;
};

cbuffer Frame : register(b0) {
    float4 tint;
    column_major float2x2 spin;
};
RWByteAddressBuffer log : register(u2);

float2x3 combine(float2x3 a, row_major float2x3 b, inout float2x3 c, inout row_major float2x3 d);
float1 single(float1 a, inout float1 b, bool2 c, inout bool d);
Pose posed(Pose pose, uint row);
float summed(float2x2 all[2], out float2 sums[2]);
uint next();
void restart(uint from);
float tinted(uint channel);
float curved(float x);

#ifdef RESOURCES
uint first(ByteAddressBuffer words);
RWByteAddressBuffer chosen();
#endif
