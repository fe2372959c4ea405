// compile: ps_6_0 -D LIGHTS=2
#include "lib/falloff.hlsli"

struct Light {
    float3 position;
    float3 color;
    uint kind;
};

cbuffer Scene {
    Light lights[LIGHTS];
    float4x4 view;
};

Texture2D albedo;
SamplerState smooth;
static float exposure = 2;

float3 shade(Light light, float3 position, inout uint lit) {
    float3 offset = light.position - position;
    float strength = falloff(length(offset));
    if (strength > 0.01) {
        lit++;
    }
    return light.color * SQUARE(strength);
}

float4 main(float3 position : POSITION, float2 uv : TEXCOORD) : SV_Target {
    float3 total = 0;
    uint lit = 0;
    for (int i = 0; i < LIGHTS; i++) {
        total += shade(lights[i], position, lit);
    }
    float2x2 turn = (float2x2)view;
    float4 base = albedo.Sample(smooth, mul(turn, uv));
    float weights[3] = { 1, 0.5, base.a };
    exposure *= weights[lit % 3];
    if (base.a < 0.1)
        discard;
    return float4(total * base.rgb * exposure, 1);
}
