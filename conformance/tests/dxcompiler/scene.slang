// Slang's own features, which reach dixel as the HLSL that slangc makes of them.

interface ILight {
    float3 shine(float3 normal);
}

struct Sun : ILight {
    float3 direction;
    float3 color;
    float3 shine(float3 normal) { return color * saturate(dot(normal, direction)); }
}

struct Scene {
    float4x4 view;
    Sun sun;
    Texture2D albedo;
    SamplerState smooth;
    RaytracingAccelerationStructure world;
}

ParameterBlock<Scene> scene;
RWStructuredBuffer<float> sums;

struct Corner {
    float4 position : SV_Position;
    float3 normal : NORMAL;
}

float3 lit<L : ILight>(L light, float3 normal) { return light.shine(normalize(normal)); }

[shader("vertex")]
Corner place(float3 position : POSITION, float3 normal : NORMAL) {
    return { mul(scene.view, float4(position, 1)), normal };
}

[shader("fragment")]
float4 paint(Corner corner) : SV_Target {
    return scene.albedo.Sample(scene.smooth, corner.position.xy) * float4(lit(scene.sun, corner.normal), 1);
}

[shader("compute")]
[numthreads(64, 1, 1)]
void total(uint id : SV_DispatchThreadID) {
    sums[id] = WaveActiveSum(sums[id]);
}

struct Payload {
    float distance;
}

[shader("raygeneration")]
void cast() {
    RayDesc ray = { float3(0), 0, scene.sun.direction, 100 };
    Payload payload = { 0 };
    TraceRay(scene.world, 0, 0xff, 0, 0, 0, ray, payload);
    sums[DispatchRaysIndex().x] = payload.distance;
}
