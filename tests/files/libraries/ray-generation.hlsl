// The payload is a variable that the trace may change.
// dxc: -T lib_6_3
// has: (?s); TraceRay.*= load\s
RWBuffer<float> f;
RaytracingAccelerationStructure scene;
struct Payload { float light; };
[shader("raygeneration")] void start() {
    RayDesc ray = {0, 0, 0, 0.5, 0, 0, 1, 9};
    Payload payload = {0};
    TraceRay(scene, 0, 255, 0, 1, 0, ray, payload);
    f[DispatchRaysIndex().x] = payload.light;
}
