// Each way to write sampler feedback.
// dxc: -T ps_6_6
FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> finest;
FeedbackTexture2DArray<SAMPLER_FEEDBACK_MIP_REGION_USED> regions[2];
Texture2D picture;
Texture2DArray<float2> layers;
SamplerState smooth;

struct Streamed { Texture2D picture; FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> feedback; };

void main(float3 at : AT, float4 slopes : SLOPES) {
    finest.WriteSamplerFeedback(picture, smooth, at.xy);
    finest.WriteSamplerFeedbackBias(picture, smooth, at.xy, 1, 2);
    regions[1].WriteSamplerFeedbackGrad(layers, smooth, at, slopes.xy, slopes.zw, 3);
    Streamed streamed = {picture, ResourceDescriptorHeap[7]};
    streamed.feedback.WriteSamplerFeedbackLevel(streamed.picture, smooth, at.xy, 4);
}
