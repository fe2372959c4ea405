// compile: cs_6_0
// compile: cs_6_6 -HV 2018
// compile: cs_6_2 -enable-16bit-types
#include "check.hlsli"

struct Pair { int a; float b; };
struct Nest { Pair pairs[2]; uint2 rest; };
struct Loose { min16float list[3]; float last; };
enum Colour { Red, Green = 5, Blue };
enum class Wide : uint64_t { Far = 1ull << 40 };

int which(float x) { return 1; }
int which(int x) { return 2; }
int which(uint x) { return 3; }
int which(float3 x) { return 4; }
int which(double x) { return 5; }

MAIN {
    SAME(n(7) / 2, 3);
    SAME(n(7) / 2.0, 3.5);
    SAME(-n(7) / 2, -3);
    SAME(-n(7) % 3, -1);
    SAME(-n(1) < 1u, false);
    SAME(-n(8) >> 1, -4);
    SAME(uint(-n(8)) >> 28, 15);
    SAME(1 << n(33), 2);
    SAME(1ull << n(33), 8589934592ull);
    SAME((int)-(f(7) / 2), -3);
    SAME((n(2) > 1) + (n(3) > 1), 2);
    SAME((bool)(f(1) / 4), true);
    SAME(~(n(1) > 0), -2);
    SAME(f(7) % 2.5, 2);
    SAME(bool4(4 * n(1) + 2 == int4(6, 4, 7, 2)), bool4(true, false, false, false));
    SAME(fmod(-f(7), float2(2, 4)), float2(-1, -3));

    double third = n(1) > 0 ? 1.0 / 3.0 : 0.0;
    SAME(third == (float)third, false);
    uint64_t large = n(1) > 0 ? 5000000000 : 1;
    SAME(large >> 32, 1);

    SAME(which(f(1)), 1);
    SAME(which(n(1)), 2);
    SAME(which(1u), 3);
    SAME(which(f(1).xxx), 4);
    SAME(which(1.0l), 5);

    float4 v = float4(f(1), int2(n(2), n(3)), true);
    SAME((float2)v, float2(1, 2));
    SAME(((float2x2)v)[1], float2(3, 1));
    SAME((int3)f(4), int3(4, 4, 4));

    Nest nest = { n(1), 2.5, float3(3.5, 4.5, 5.5), n(6) };
    SAME(nest.pairs[n(1)].a, 3);
    SAME(nest.pairs[1].b, 4.5);
    SAME(nest.rest, uint2(5, 6));
    SAME((float4)nest, float4(1, 2.5, 3, 4.5));
    Nest filled = (Nest)f(9);
    SAME(filled.rest + filled.pairs[1].a, uint2(18, 18));
    float flat[] = { v, nest.rest };
    SAME(flat[n(5)], 6);
    float2 halves[3] = (float2[3])flat;
    SAME(halves[n(1)], float2(3, 1));

    Colour colour = (Colour)n(6);
    SAME(colour, Blue);
    SAME((uint64_t)Wide::Far >> n(40), 1);
    SAME(sizeof(Nest), 24);
#ifndef __HLSL_ENABLE_16_BIT
    SAME(uint3(sizeof(min16int), sizeof(min16int3), sizeof(Loose)), uint3(2, 12, 12));
#endif
#if __HLSL_VERSION >= 2021
    struct Flags { bool first : 1; bool last : 1; };
    Flags flags = (Flags)n(2);
    SAME(bool2(flags.first, flags.last), bool2(true, false));
#endif

    int whole = n(7);
    whole *= 1.5;
    SAME(whole, 10);
    SAME(whole++ + 1, 11);
    SAME(--whole, 10);
}
