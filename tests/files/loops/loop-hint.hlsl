// `[loop]` keeps even a short loop, and reaches the driver.
// dxc: -T cs_6_0
// has: llvm.loop.unroll.disable
RWBuffer<uint> o;
[numthreads(1, 1, 1)] void main() { [loop] for (uint k = 0; k < 2; k++) o[k] = k; }
