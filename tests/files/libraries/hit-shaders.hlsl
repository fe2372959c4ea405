// The payload is written before a hit is ignored.
// dxc: -T lib_6_3
// has: (?s)store float.*; IgnoreHit
struct Payload { float light; };
[shader("anyhit")] void any_hit(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
    payload.light = hit.barycentrics.y;
    IgnoreHit();
}
[shader("closesthit")] void closest(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
    payload.light = RayTCurrent();
}
