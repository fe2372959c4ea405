// Each barrier has its own flags.
// dxc: -T cs_6_0
// has: (?s)i32 80, i32 8\).*i32 80, i32 9\).*i32 80, i32 2\).*i32 80, i32 11\)
[numthreads(1, 1, 1)] void main() {
    GroupMemoryBarrier(); GroupMemoryBarrierWithGroupSync(); DeviceMemoryBarrier(); AllMemoryBarrierWithGroupSync();
}
