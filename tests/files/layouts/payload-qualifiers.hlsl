// From model 6.7 on, a library carries them by default.
// dxc: -T lib_6_7
// has: dx.dxrPayloadAnnotations
struct [raypayload] P { float4 colour : read(caller) : write(miss); };
[shader("miss")] void miss(inout P p) { p.colour = 1; }
