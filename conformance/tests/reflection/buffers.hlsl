// Every shape of member, some of them unused.
struct Light { float3 direction; bool casts; float2x3 cone; };
struct Scene { Light lights[2]; uint count; };
struct Particle { float3 position; float age; uint2 cell; };

float exposure;
int2 unusedGlobal;
cbuffer Frame : register(b3, space1) {
    float4x4 view;
    row_major float3x4 model;
    float unused;
    float2 jitter;
    uint flags[3];
    double precise_time;
    int64_t ticks;
    min16float2 small;
    float1 one;
    float3x1 column;
    float4 grid[2][3];
    Scene scene;
    column_major int2x2 pairs[2];
};
cbuffer Placed { float late : packoffset(c2.y); float3 early : packoffset(c0); };
tbuffer Table { float4 rows[4]; float ignored; };
ConstantBuffer<Light> sun : register(b5);
ConstantBuffer<Light> lamps[2] : register(b6);
Texture2D<float3> albedo;
Texture2DMS<uint2, 4> samples;
TextureCube skies[] : register(t0, space2);
Texture3D neverRead;
SamplerState smooth;
SamplerComparisonState shadow;
Texture2D<float> depths;
StructuredBuffer<Particle> particles;
ByteAddressBuffer words;
RWStructuredBuffer<float4> results;
AppendStructuredBuffer<Particle> spawned;
RWTexture2D<unorm float4> image;

float sum(uint i) {
    float x = exposure + view[1][2] + model[2].w + jitter.y + flags[i] + (float)precise_time + ticks + small.x + one;
    x += column[1] + grid[1][i].x + scene.lights[i].cone[1][1] + pairs[1][0][1] + late + rows[i].x + sun.casts;
    x += lamps[i].direction.y + albedo.SampleLevel(smooth, x, 0).y + samples.Load(i, 1).y + words.Load(i);
    return x + skies[i].SampleLevel(smooth, x, 0).x + depths.SampleCmpLevelZero(shadow, x, x) + particles[i].age;
}

[shader("compute")]
[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
    results[i] = sum(i);
    image[i.xx] = 1;
    spawned.Append(particles[i]);
}
