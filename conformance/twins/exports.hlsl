struct Light { float3 color; float levels[2]; };
RWByteAddressBuffer counts : register(u0);
RWTexture2D<uint2> pages[2] : register(u1);

[shader("compute")] [numthreads(8, 8, 1)]
void count(uint3 id : SV_DispatchThreadID) {
    counts.InterlockedAdd(0, pages[1][id.xx].y);
    AllMemoryBarrierWithGroupSync();
}

[shader("pixel")]
float2 slope(float2 uv : TEXCOORD) : SV_Target {
    return ddx_fine(uv);
}

export float3 blend(float3 a, float3 b, half t, inout int2 steps) {
    steps += steps;
    return lerp(a, b, t);
}

export half dim(inout Light light, bool is_on, double by, half4 tint) {
    light.levels[is_on ? 1 : 0] = (float)by;
    return tint.w;
}
