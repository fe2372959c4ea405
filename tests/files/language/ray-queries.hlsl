// A copy of a ray query stands for the same query, so one can be returned, assigned, and kept in a struct or an array.
// dxc: -T cs_6_5
typedef RayQuery<RAY_FLAG_FORCE_OPAQUE> Query;
struct Probe { Query query; float scale; };
RaytracingAccelerationStructure world;
StructuredBuffer<RayDesc> rays;
RWStructuredBuffer<float> distances;

Query shoot(uint which) {
    Query query;
    query.TraceRayInline(world, 0, 255, rays[which]);
    query.Proceed();
    return query;
}

[numthreads(1, 1, 1)] void main(uint thread : SV_GroupIndex) {
    Probe probe = {shoot(0), 2};
    distances[0] = probe.query.CommittedRayT() * probe.scale;
    Query both[2];
    both[0] = probe.query;
    both[1] = shoot(1);
    distances[1] = both[thread & 1].CommittedRayT();
}
