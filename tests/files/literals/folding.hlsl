// dxc: -T cs_6_0 -HV 2016
// lacks: bufferStore
// dxc: -T cs_6_0 -HV 2021
// lacks: bufferStore
#include "same.hlsli"

static const float TEN = 10;
static const float ROOT = sqrt(100.0);
static const float2 TENS = 10;
static const uint TOO_FAR = 1u << 35;

MAIN {
    // The host's library computes these.
    SAME((uint)pow(10, 3), 1000);
    SAME((uint)pow(TEN, 6), 1000000);
    SAME((uint2)pow(float2(5, 10), 3), uint2(125, 1000));
    SAME((uint)pow(sqrt(100.0f), 3), 1000);
    SAME(pow(-2.0, 3), -8);
    SAME(pow(0.0f, 0), 1);
    SAME((uint)log10(1000.0f), 3);
    SAME(atan2(0.0f, 0.0f), 0);
    SAME(clamp(1, 4, 2), 4);
    SAME(round(2.5), __HLSL_VERSION == 2016 ? 3 : 2);

#if __HLSL_VERSION > 2016
    // These have become formulas by the time that their operands are known.
    float ten = 10;
    SAME((uint)pow(ten, 3), 999);
    SAME((uint)pow(ROOT, 3), 999);
    SAME((uint2)pow(TENS, 3), 999);
#endif
    SAME(clamp(1u, 4, 2), 2);
    SAME(mad(0.1f, 10, -1), 0);
    SAME(dot(float2(0.1, 1), float2(10, -1)), 0);

    SAME(TOO_FAR, 0x80000000);
    SAME(1u << 35, 8);
}
