// compile: ps_6_5
// compile: ps_6_7 -enable-16bit-types
// Hints, flags of arithmetic, and operations that have a mode.
RWStructuredBuffer<int> data;

float4 main(float4 p : SV_Position, int i : INDEX, uint u : COUNT, sample float2 uv : UV, nointerpolation float flat : FLAT)
    : SV_Target {
    precise float exact = sqrt(p.x) * p.y + p.z;
    float sum = p.w / p.x + (p.y < p.z ? p.x % p.y : -p.z) + GetAttributeAtVertex(flat, 1);
    [branch] if (i > 3) data[0] = i * i + (i >> 2) + i / (int)u + (u << i) + u % 7 + (u >> i) - u / i;
    [flatten] if (i > 4) sum += data[1];
    [loop] for (int j = 0; j < i; j++) sum *= data[j];
    [fastopt] for (int k = 0; k < i; k++) sum += data[k];
    [branch] switch (u) {
        case 1: data[2] = 1; break;
        case 2: data[3] = 2; break;
        case 7: data[4] = 3; break;
    }
    clip(sum);
    sum += WaveActiveSum(i) + WaveActiveMin(u) + WaveActiveMax(i) + WaveActiveProduct(p.x) + WaveActiveBitXor(u);
    sum += dot(p.xy, p.zw) + (u ^ i) + or(p.x > 1, u > 2) + ((p.y > 1) != (i > 2));
    sum += WavePrefixSum(u) + WavePrefixProduct(p.y) + WaveMultiPrefixSum(i, WaveMatch(u)) + WaveMultiPrefixBitOr(u, WaveMatch(u));
    sum += QuadReadAcrossDiagonal(p.x) + EvaluateAttributeSnapped(uv, int2(1, 2)).x + ddx_fine(p.y);
#if __SHADER_TARGET_MINOR >= 7
    sum += QuadAny(i > 2) + unpack_s8s32(pack_clamp_s8(i.xxxx)).y + unpack_u8u16(pack_u8(u.xxxx)).z;
#endif
    return float4(sum, exact, 0, 1);
}
