// A static keeps its value between calls of exports. The first call gives it its first value, unless that is zero.
// dxc: -T lib_6_3
// has: store i32 7
static uint calls, next = 7;
void count() { calls++; }
export uint take() { count(); return next++; }
export uint taken() { return calls; }
