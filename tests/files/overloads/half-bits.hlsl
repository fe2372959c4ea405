// These two operations have no overloads, so their names have no suffix.
// dxc: -T ps_6_0
// has: @dx\.op\.legacyF32ToF16\(
// has: @dx\.op\.legacyF16ToF32\(
float main(float x : X) : SV_Target { return f16tof32(f32tof16(x) + 1); }
