#include "../hlsl/values/check.hlsli"
#include "shared.hlsli"

[shader("compute")] MAIN {
    float2x3 a = f(1) * float2x3(1, 2, 3, 4, 5, 6), c = a;
    row_major float2x3 b = 10 * a, d = a;
    SAME(combine(a, b, c, d), 21 * a);
    SAME(c, float2x3(1, 102, 3, 4, 5, 6));
    SAME(d, float2x3(1, 2, 3, 10, 20, 30));

    float1 total = f(2);
    bool toggled = false;
    SAME(single(f(3), total, bool2(false, true), toggled), 4);
    SAME(total, 5);
    SAME(toggled, true);

    Pose before = {a, int2x2(7, 8, 9, n(10)), 0.5, bool2(false, true)};
    Pose after = posed(before, n(1));
    SAME(after.bend, float2x3(1, 2, 3, 4, 5, 8));
    SAME(after.turn, int2x2(7, 8, 19, 20));
    SAME(after.weight, 1.5);
    SAME(after.flags, bool2(true, false));
    SAME(before.bend, a);

    float2x2 pair[2] = {float2x2(1, 2, 3, f(4)), float2x2(5, 6, 7, 8)};
    float2 sums[2];
    SAME(summed(pair, sums), 6);
    SAME(sums[0], float2(4, 6));
    SAME(sums[1], float2(12, 14));

    SAME(next(), 7);
    SAME(next(), 9);
    restart(n(20));
    SAME(next(), 22);

    // Both libraries use `Frame` and `log`.
    SAME(tinted(n(3)), 8);
    SAME(tint.y, 1);
    SAME(log.Load(0), 7);
    SAME(curved(f(2)), 13);

#ifdef RESOURCES
    SAME(first(numbers), 3);
    chosen().Store(4, 11);
    SAME(log.Load(4), 11);
#endif
}
