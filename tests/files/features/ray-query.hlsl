// Inline ray tracing needs tier 1.1.
// dxc: -T cs_6_5
// has: raytracing-1.1
RWBuffer<uint> o;
RaytracingAccelerationStructure scene;
[numthreads(1, 1, 1)] void main() {
    RayDesc ray = {0, 0, 0, 0.5, 0, 0, 1, 9};
    RayQuery<RAY_FLAG_FORCE_OPAQUE> query;
    query.TraceRayInline(scene, 0, 255, ray);
    query.Proceed();
    o[0] = query.CommittedStatus();
}
