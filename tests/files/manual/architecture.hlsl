// The shader that docs/architecture.md follows.
// dxc: -T ps_6_0
// lacks: alloca
cbuffer Lights { float gains[8]; };
Buffer<float> maps[4];

float shade(Buffer<float> map, float gain) {
    float sum = 0;
    [unroll] for (uint i = 0; i < 2; i++) sum += map[i];
    return sum * gain;
}

float main(uint id : ID) : SV_Target {
    float copy[8];
    copy = gains;
    if (id > 7) return 0;
    return shade(maps[NonUniformResourceIndex(id & 3)], copy[id]);
}
