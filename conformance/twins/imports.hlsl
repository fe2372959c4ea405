float2 adjust(float3 v, inout float scale);

namespace lighting {
export float shade(float3 v) {
    float scale = 1;
    float second = adjust(v, scale).y;
    return second + scale;
}

export float shade(float x) { return x; }
}
