// compile: cs_6_0
// compile: cs_6_6 -HV 2016
#include "check.hlsli"

MAIN {
    float3 v = float3(f(3), f(4), -f(12));
    NEAR(length(v), 13);
    NEAR(distance(v.xy, 0), 5);
    NEAR(degrees(radians(f(30))), 30);
    NEAR(log10(f(10) * 100), 3);
    NEAR(rcp(f(4)), 0.25);
    NEAR(ldexp(f(3), 2), 12);
    NEAR(pow(v.z, 2), 144);
    NEAR(pow(f(2), 0.5), 1.4142);
    SAME(sign(v), int3(1, 1, -1));
    SAME(faceforward(v, v, v), -v);
    SAME(dst(float4(v, 2), float4(5, 6, 7, 8)), float4(1, 24, -12, 8));
    NEAR(lit(f(1), f(2), 3), float4(1, 1, 8, 1));
    SAME(lit(-f(1), 2, 3), float4(1, 0, 0, 1));
    SAME(D3DCOLORtoUBYTE4(float4(f(1), 0.5, 0, 1)), int4(0, 127, 255, 255));
    SAME(msad4(n(1), uint2(0x04030201, n(5)), 10), uint4(10, 11, 12, 13));
    SAME(firstbithigh(n(12)), 3);
    SAME(f16tof32(f32tof16(v)), v);
#if __HLSL_VERSION == 2016
    SAME(pow(-f(2), 3), -8);
#endif

    float whole, exponent, sine, cosine;
    SAME(modf(-f(7) / 2, whole), -0.5);
    SAME(whole, -3);
    SAME(frexp(f(12), exponent), 0.75);
    SAME(exponent, 4);
    sincos(f(0), sine, cosine);
    NEAR(float2(sine, cosine), float2(0, 1));
    uint low, high;
    asuint((double)f(1), low, high);
    SAME(uint2(low, high), uint2(0, 0x3ff00000));
    SAME((float)asdouble(low, high + 0x100000), 2);
}
