// What dixel refuses does not stop an entry point that never reaches it.
// dxc: -T cs_6_8
struct Job { uint n; };
FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> feedback[] : register(u0, space1);
Texture2D picture;
SamplerState smooth;
RWByteAddressBuffer result;
float4 plane;

void note(float2 at) { feedback[0].WriteSamplerFeedbackLevel(picture, smooth, at, 0); }
void noteInHeap(float2 at) {
    FeedbackTexture2D<SAMPLER_FEEDBACK_MIP_REGION_USED> regions = ResourceDescriptorHeap[0];
    regions.WriteSamplerFeedbackLevel(picture, smooth, at, 0);
}
void trace(uint n) { if (n > 1) { printf("%d", n); } }
void jump(uint n) { switch (n) { case 0: if (n > 1) { case 1: result.Store(0, n); } } }

[Shader("node")] [NodeLaunch("thread")]
void Split(ThreadNodeInputRecord<Job> job, [MaxRecords(1)] NodeOutput<Job> Leaf) {
    ThreadNodeOutputRecords<Job> next = Leaf.GetThreadNodeOutputRecords(1);
    next.Get().n = job.Get().n + GetRemainingRecursionLevels();
    next.OutputComplete();
}

[clipplanes(plane)] float4 Clipped() : SV_Position { return 1; }

[numthreads(1, 1, 1)] void main() { result.Store(0, 1); }
