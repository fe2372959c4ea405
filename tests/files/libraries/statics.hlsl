// Each entry point starts a static from its initial value.
// dxc: -T lib_6_3
// has: (?s)i32 4, i32 4.*i32 5, i32 5
RWBuffer<uint> o;
static uint count = 3;
[shader("compute")] [numthreads(1, 1, 1)] void one() { count += 1; o[0] = count; }
[shader("compute")] [numthreads(1, 1, 1)] void two() { count += 2; o[0] = count; }
