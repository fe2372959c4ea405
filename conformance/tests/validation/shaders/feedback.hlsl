// compile: ps_6_5
// compile: lib_6_6
FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> finest : register(u1);
FeedbackTexture2DArray<SAMPLER_FEEDBACK_MIP_REGION_USED> regions : register(u2);
Texture2D<float4> image : register(t0);
Texture2DArray<float4> layers : register(t1);
SamplerState smooth : register(s0);

[shader("pixel")]
float4 main(float3 uv : UV) : SV_Target {
    finest.WriteSamplerFeedback(image, smooth, uv.xy);
    finest.WriteSamplerFeedbackBias(image, smooth, uv.yx, 0.5, uv.z);
    regions.WriteSamplerFeedbackLevel(layers, smooth, uv, 2);
    regions.WriteSamplerFeedbackGrad(layers, smooth, uv, uv.xz, uv.zy);
    return 1;
}
