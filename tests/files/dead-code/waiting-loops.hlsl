// A loop that may not end stays, and so does a counted one around it.
// dxc: -T cs_6_0 -E waits
// has: (?s)phi.*bufferLoad
// dxc: -T cs_6_0 -E chases
// has: (?s)phi.*bufferLoad
// dxc: -T cs_6_0 -E wraps
// has: phi
// dxc: -T cs_6_0 -E skips
// has: phi
globallycoherent RWStructuredBuffer<uint> o;
uint count;
[numthreads(1, 1, 1)] void waits() { for (uint i = 0; i < count; i++) while (o[i] == 0) {} o[0] = 1; }
[numthreads(1, 1, 1)] void chases() { for (uint i = 0; i != o[1]; i++) {} o[0] = 1; }
[numthreads(1, 1, 1)] void wraps() { for (uint i = 0; i <= count; i++) {} o[0] = 1; }
[numthreads(1, 1, 1)] void skips() { for (uint i = 0; i != count; i += 2) {} o[0] = 1; }
