// A groupshared struct is written in place, unless the callee could tell: then it is copied in and out.
// dxc: -T cs_6_0 -E apart
// lacks: store i32 %
// dxc: -T cs_6_0 -E named
// has: bufferStore.*i32 1, i32 1, i32 1, i32 1, i8 15
// dxc: -T cs_6_0 -E twice
// has: bufferStore.*i32 1, i32 1, i32 1, i32 1, i8 15
struct S { uint x, y; };
groupshared S kept;
RWBuffer<uint> o;
void set(inout S s) { s.x = 2; }
void peek(inout S s) { s.x = 2; o[0] = kept.x; }
void both(inout S s, inout S t) { s.x = 2; o[0] = t.x; }
[numthreads(1, 1, 1)] void apart() { set(kept); GroupMemoryBarrier(); o[0] = kept.x + kept.y; }
[numthreads(1, 1, 1)] void named() { kept.x = 1; peek(kept); }
[numthreads(1, 1, 1)] void twice() { kept.x = 1; both(kept, kept); }
