// dxc: -T cs_6_0 -HV 2018
// lacks: bufferStore
// dxc: -T cs_6_0 -HV 2021
// lacks: bufferStore
// dxc: -T cs_6_0 -HV 202x
// lacks: bufferStore
#include "same.hlsli"

uint kind(float x) { return 1; }
uint kind(half x) { return 2; }

MAIN {
    SAME(sizeof(1LL) + sizeof(1ull), 16);
    SAME((float)((1ull << 60) + (1ull << 36) + 1), 1152921642045800448.0f);
#if __HLSL_VERSION <= 2021
    SAME(sizeof(1L) + sizeof(1UL), 8);
    SAME((123456789u * 1664525UL + 1013904223UL) >> 16, 14043);
    SAME(0x100000005u, 5);
    SAME((float)4294967295L, -1);
    SAME((float)0xFFFFFFFFL, 4294967296.0f);
    SAME((float)0xFFFFFFFFFFFFFFFFll, -1);
    SAME(kind(1.0h), 1);
#else
    SAME(sizeof(1L) + sizeof(1UL), 16);
    SAME(0x100000005u >> 32, 1);
    SAME(0xFFFFFFFFFFFFFFFFll > 0, true);
    SAME(kind(1.0h), 2);
#endif
}
