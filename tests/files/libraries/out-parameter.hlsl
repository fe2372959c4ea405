// Structs and outputs go by pointer.
// dxc: -T lib_6_3
// has: define void .*%struct.Pair\*.*float\*
struct Pair { float a, b; };
export void sum(Pair pair, out float total) { total = pair.a + pair.b; }
