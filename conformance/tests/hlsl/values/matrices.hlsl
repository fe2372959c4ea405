// compile: cs_6_0
// compile: cs_6_2 -Zpr
#include "check.hlsli"

struct Mixed { float lead; row_major float2x3 rows; column_major float2x3 columns; };
cbuffer Constants : register(b0) {
    row_major float2x3 by_rows;
    column_major float2x3 by_columns;
    float tail;
    column_major float2x2 several[2];
};

MAIN {
    float2x3 m = { f(1), f(2), f(3), f(4), f(5), f(6) };
    SAME(m[1], float3(4, 5, 6));
    SAME(m[n(1)][n(2)], 6);
    SAME(m._m01_m10, float2(2, 4));
    SAME(m._23, 6);
    SAME(mul(m, float3(1, 10, 100)), float2(321, 654));
    SAME(mul(float2(1, 10), m), float3(41, 52, 63));
    SAME(mul(m, transpose(m)), float2x2(14, 32, 32, 77));
    SAME(mul(2, m)[0], float3(2, 4, 6));
    SAME(mul(m[0], m[1]), 32);
    SAME((m * m)[1], float3(16, 25, 36));
    SAME((float2x2)m, float2x2(1, 2, 4, 5));
    SAME(determinant((float2x2)m), -3);
    SAME(mul((float2x1)m, (float1x3)m)[1], float3(4, 8, 12));
    SAME(asuint(m)[0][0], 0x3f800000);
    m._m00_m12 = m._m12_m00;
    m[n(1)].xy += 10;
    SAME(m, float2x3(6, 2, 3, 14, 15, 1));

    SAME(by_rows, float2x3(0, 1, 2, 4, 5, 6));
    SAME(by_columns, float2x3(8, 12, 16, 9, 13, 17));
    SAME(by_columns[1], float3(9, 13, 17));
    SAME(by_columns[n(1)].yz, float2(13, 17));
    SAME(by_columns[1][n(2)], 17);
    SAME(by_rows[n(1)][n(2)], 6);
    SAME(tail, 18);
    SAME(several[n(1)]._m01, 32);

    Mixed mixed = { 0, 1, 2, 3, 4, 5, 6, 1, 2, 3, 4, 5, 6 };
    memory.Store<Mixed>(n(0), mixed);
    SAME(memory.Load<float4>(4), float4(1, 2, 3, 4));
    SAME(memory.Load<float4>(28), float4(1, 4, 2, 5));
    SAME(memory.Load<Mixed>(0).columns, mixed.columns);
}
