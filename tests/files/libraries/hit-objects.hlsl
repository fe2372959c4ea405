// Each way to make a hit object, and reordering by it.
// dxc: -T lib_6_9
RaytracingAccelerationStructure scene;
reordercoherent RWBuffer<float> result;
struct [raypayload] Payload { float light : read(caller, closesthit) : write(caller, closesthit); };
struct Sphere { float3 normal; };

namespace dx { uint own() { return 3; } }

[shader("raygeneration")] void main() {
    RayDesc ray = {0, 0, 0, 1, 0, 0, 1, 9};
    Payload payload = {0};
    dx::HitObject hits[2];
    hits[1] = dx::HitObject::TraceRay(scene, RAY_FLAG_NONE, 255, 0, 1, 0, ray, payload);
    dx::HitObject hit = hits[DispatchRaysIndex().x & 1];
    if (hit.IsNop()) hit = dx::HitObject::MakeMiss(RAY_FLAG_NONE, dx::own(), ray);
    hit.SetShaderTableIndex(hit.LoadLocalRootTableConstant(4));

    using namespace dx;
    MaybeReorderThread(hit, hit.GetInstanceID(), 2);
    Barrier(result, REORDER_SCOPE);
    HitObject::Invoke(hit, payload);

    RayQuery<RAY_FLAG_FORCE_OMM_2_STATE, RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS> query;
    query.TraceRayInline(scene, RAY_FLAG_NONE, 255, ray);
    query.Proceed();
    Sphere sphere = {1, 2, 3};
    HitObject::FromRayQuery(query, 7, sphere).GetAttributes(sphere);
    result[0] = payload.light + sphere.normal.y + hit.GetObjectToWorld3x4()[0][3];
}
