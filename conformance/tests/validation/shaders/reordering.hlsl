// compile: lib_6_9
// Hit objects, reordering and opacity micromaps, beside an entry point of an older stage.
struct [raypayload] Payload { float3 color : read(caller, closesthit) : write(caller, closesthit); };
struct Attributes { float2 place; };

RaytracingAccelerationStructure scene : register(t0);
reordercoherent RWStructuredBuffer<float> results : register(u0);
RaytracingPipelineConfig1 config = { 2, RAYTRACING_PIPELINE_FLAG_ALLOW_OPACITY_MICROMAPS };

[shader("raygeneration")]
void generate() {
    RayDesc ray = { results[0], 0, 1, 0.125, 0, 0, 1, 100 };
    Payload payload = { 1, 2, 3 };
    dx::HitObject hit = dx::HitObject::TraceRay(scene, 0, 0xff, 1, 2, 3, ray, payload);
    if (hit.IsNop()) hit = dx::HitObject::MakeMiss(4, 5, ray);
    hit.SetShaderTableIndex(hit.LoadLocalRootTableConstant(16));
    Barrier(UAV_MEMORY, REORDER_SCOPE);
    dx::MaybeReorderThread(hit, hit.GetInstanceID(), 7);
    dx::HitObject::Invoke(hit, payload);
    results[1] = payload.color.y + hit.GetWorldRayOrigin().z + hit.GetObjectToWorld3x4()._m13;

    RayQuery<RAY_FLAG_FORCE_OMM_2_STATE, RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS> query;
    query.TraceRayInline(scene, 0, 0xff, ray);
    query.Proceed();
    Attributes attributes = { ray.Origin.xy };
    dx::HitObject found = dx::HitObject::FromRayQuery(query, 9, attributes);
    found.GetAttributes(attributes);
    results[2] = attributes.place.x;
}

[shader("pixel")]
float4 shade(float4 place : SV_Position, sample float2 uv[2] : UV, out float depth : SV_Depth) : SV_Target {
    RayQuery<RAY_FLAG_CULL_OPAQUE> query;
    depth = uv[place.x].y;
    return query.Proceed();
}
