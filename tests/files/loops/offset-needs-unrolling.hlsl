// A texel offset must be a constant, so its loop is unrolled.
// dxc: -T ps_6_0
// lacks: phi
Texture2D<float> t;
SamplerState s;
float main(float2 uv : A) : SV_Target {
    float sum = 0;
    for (int k = -1; k < 1; k++) sum += t.Sample(s, uv, int2(k, 0));
    return sum;
}
