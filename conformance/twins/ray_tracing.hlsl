struct Payload { float3 color; uint depth; };
struct Attributes { float2 uv; };
cbuffer camera : register(b0) { float3 eye; };
SamplerState smooth : register(s0);
RaytracingAccelerationStructure scene : register(t0);
Texture2D<float4> materials[] : register(t0, space1);
RWTexture2D<float4> image : register(u0);

[shader("raygeneration")]
void generate() {
    Payload payload = (Payload)0;
    RayDesc ray = { eye, 0, float3(DispatchRaysIndex()), 1000 };
    TraceRay(scene, 0, 255, 0, 1, 0, ray, payload);
    CallShader(0, payload);
    image[DispatchRaysIndex().xy] = float4(payload.color, 1);
}

[shader("intersection")]
void sphere() {
    Attributes attributes = { ObjectRayOrigin().xy };
    ReportHit(RayTMin(), 3, attributes);
}

[shader("anyhit")]
void cutout(inout Payload payload, Attributes attributes) {
    if (HitKind() != 3) IgnoreHit();
    AcceptHitAndEndSearch();
}

[shader("closesthit")]
void shade(inout Payload payload, Attributes attributes) {
    payload.color = materials[NonUniformResourceIndex(InstanceID())].SampleLevel(smooth, attributes.uv, 0).rgb;
}

[shader("miss")]
void sky(inout Payload payload) {
    payload.color = WorldRayDirection();
}

[shader("callable")]
void tone(inout Payload payload) {
    payload.depth = WaveGetLaneCount();
}

SubobjectToExportsAssociation association = { "local", "group;sky" };
StateObjectConfig config = { STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS };
GlobalRootSignature global = { "CBV(b0)" };
ProceduralPrimitiveHitGroup group = { "cutout", "shade", "sphere" };
LocalRootSignature local = { "RootConstants(num32BitConstants = 4, b1)" };
RaytracingPipelineConfig pipeline = { 2 };
RaytracingShaderConfig sizes = { 16, 8 };
