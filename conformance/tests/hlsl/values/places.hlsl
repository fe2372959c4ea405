// compile: cs_6_0
// compile: cs_6_0 -Zpr
#include "check.hlsli"

cbuffer Packed : register(b0) { float4 rows[4]; }
struct Pair { float4 first, second; };
static const Pair pairs[2] = rows;
RWStructuredBuffer<Pair> stored : register(u2);
globallycoherent RWStructuredBuffer<float4> never_used;

MAIN {
    float4 v = f(1);
    (float2)v = float2(f(2), f(3));
    SAME(v, float4(2, 3, 1, 1));
    float3x3 m = f(1);
#ifdef __hlsl_dixel
    (float2x2)m = float2x2(f(2), f(3), f(4), f(5));
#else // DXC crashes on that.
    m._11_12_21_22 = float4(f(2), f(3), f(4), f(5));
#endif
    SAME(m, float3x3(2, 3, 1, 4, 5, 1, 1, 1, 1));
    stored[0].first = f(7);
    (float3)stored[0].first = v.xyz;
    SAME(stored[0].first, float4(2, 3, 1, 7));
    SAME(pairs[n(1)].second.y, 13);

    uint past_the_end = 5;
    if (past_the_end < 4) v.x += rows[1][past_the_end] + v[past_the_end];
    switch (f(3) / 2) {
        case 1: v.x++;
    }
    SAME(v.x, 3);
}
