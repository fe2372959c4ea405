// Comparisons and gathers take their reference and channel.
// dxc: -T ps_6_0
// has: (?s); SampleCmp\n.*; SampleCmpLevelZero.*; TextureGather\n
TextureCube t;
SamplerComparisonState c;
SamplerState s;
float main(float3 at : A) : SV_Target {
    return t.SampleCmp(c, at, 0.5) + t.SampleCmpLevelZero(c, at, 0.25) + t.GatherBlue(s, at).w;
}
