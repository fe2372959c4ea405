// Newer texture operations are features.
// dxc: -T ps_6_8
// has: advanced-texture-ops
// has: writable-msaa
// has: sample-cmp-gradient-or-bias
Texture2D<float> t;
SamplerComparisonState c;
RWTexture2DMS<float, 4> target;
void main(float2 uv : A) {
    target.sample[1][uint2(0, 0)] = t.SampleCmpBias(c, uv, 0.5, 1) + t.SampleCmpLevel(c, uv, 0.5, 2);
}
