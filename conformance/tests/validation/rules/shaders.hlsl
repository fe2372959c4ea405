// Valid shaders, whose listings `edits.txt` breaks.
cbuffer Constants { float4 tint; int count; uint step; };
Texture2D<float4> image;
Texture2DMS<float4> samples;
Buffer<float4> texels;
SamplerState smooth;
SamplerComparisonState shadow;
RWTexture2D<float4> canvas;
RWStructuredBuffer<uint2> items;
RWByteAddressBuffer bytes;
groupshared uint totals[4];

[numthreads(8, 4, 2)]
void compute(uint3 id : SV_DispatchThreadID) {
    uint before;
    totals[id.x] = id.y / step;
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(totals[1], 3, before);
    [branch] if (before > 9) bytes.InterlockedOr(16, before);
    [loop] for (int i = 0; i < count; i++) items[items.IncrementCounter()] = uint2(i / count, before);
    canvas[id.xy] = canvas[id.yz] + texels[id.z] + log2(tint.x);
}

float4 pixel(float4 place : SV_Position, float2 uv : UV, nointerpolation uint2 cell : CELL) : SV_Target {
    uint width, height;
    image.GetDimensions(width, height);
    return image.SampleBias(smooth, uv, 1.5, int2(2, 3)) + image.SampleCmp(shadow, uv, 0.25) + samples.Load(cell, 1)
        + image.GatherRed(smooth, uv) + image.CalculateLevelOfDetail(smooth, uv) + EvaluateAttributeCentroid(uv).x + width;
}

struct Vertex { float4 place : SV_Position; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };

Factors factors() { return (Factors)2; }

[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(5)]
[patchconstantfunc("factors")]
Vertex hull(InputPatch<Vertex, 7> patch) { return patch[0]; }

[maxvertexcount(6)] [instance(9)]
void geometry(triangle Vertex corners[3], inout LineStream<Vertex> stream) { stream.Append(corners[2]); }

struct Task { uint words[5]; };

[numthreads(2, 1, 1)]
void amplification() { DispatchMesh(1, 2, 3, (Task)1); }

[numthreads(2, 1, 1)] [outputtopology("line")]
void mesh(in payload Task task, out vertices Vertex corners[6], out indices uint2 lines[7]) {
    SetMeshOutputCounts(6, 7);
    corners[0].place = task.words[1];
    lines[0] = 0;
}

struct Lamp { float3 color; float2x3 turn; };
cbuffer Lamps { float gain; float bias; Lamp lamps[2]; };

[shader("miss")]
void miss(inout Task task) { task.words[0] = gain + lamps[1].color.x; }
