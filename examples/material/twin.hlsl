// The graph `mossy_stone`, as an editor would write it out for DXC.

#include "lighting.hlsl"

cbuffer Material : register(b0) {
    float3 tint;
    float coverage;
    float3 moss_color;
    float roughness;
    float metalness;
};
Texture2D<float3> stone : register(t0);
SamplerState smooth : register(s0);

float moss(float3 position, float3 normal, float coverage) {
    float patches = 0.5 + 0.5 * sin(position.x * 3.0) * cos(position.y * 2.0 + position.z);
    return smoothstep(0.0, 1.0, coverage * (patches + max(normal.y, 0.0)));
}

float4 main(float3 position : POSITION, float3 normal : NORMAL, float2 place : TEXCOORD) : SV_Target {
    float3 albedo = lerp(stone.Sample(smooth, place) * tint, moss_color, moss(position, normal, coverage));
    Surface surface = { position, normal, albedo, roughness, metalness };
    return shade(surface);
}
