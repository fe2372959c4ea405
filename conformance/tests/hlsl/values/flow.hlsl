// compile: cs_6_0
// compile: cs_6_0 -HV 2018
// compile: cs_6_0 -Od
#include "check.hlsli"

static int touched;
bool touch() { return ++touched; }

int cases(int x) {
    int result = 0;
    switch (x) {
        case 0:
        case 1: int late; late = 5; result += late;
        case 2:
        case 5: result += 10; break;
        default: result = 100;
        case 4: late = 1; result += late;
    }
    return result;
}

MAIN {
    SAME(int4(cases(n(1)), cases(n(2)), cases(n(3)), cases(n(4))), int4(15, 10, 101, 1));

    bool either = n(1) > 0 || touch();
    int chosen = n(0) > 0 ? (int)touch() : 2;
    SAME(either + chosen, 3);
    SAME(touched, __HLSL_VERSION >= 2021 ? 0 : 2);

    int sum = 0;
    for (int i = 0; i < n(10); i++) {
        if (i % 2) continue;
        if (i > 6) break;
        sum += i;
    }
    SAME(sum, 12);
    do { if (--sum > 8) continue; sum -= 4; } while (sum > 0);
    SAME(sum, -1);
    int nine = n(9);
    [unroll(3)] while (sum < nine) sum++;
    SAME(sum, 2);
    [unroll] for (uint j = 0, k = 4; j < k; j++, k--) sum += k;
    SAME(sum, 9);

    int i2 = 5;
#if __HLSL_VERSION < 2021
    SAME(i, 8);
    SAME(bool2(n(1), n(0)) ? int2(1, 2) : 7, int2(1, 7));
#else
    for (int i2 = 0; i2 < n(2); i2++) {}
    SAME(select(and(bool2(n(1), n(0)), true), int2(1, 2), 7), int2(1, 7));
#endif
    SAME(i2, 5);
}
