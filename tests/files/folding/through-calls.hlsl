// Constants reach through inlined calls and their outputs.
// dxc: -T cs_6_0
// has: i32 42,
RWBuffer<uint> o;
void twice(inout uint x) { x *= 2; }
uint answer(uint half_of_it) { twice(half_of_it); return half_of_it; }
[numthreads(1, 1, 1)] void main() { o[0] = answer(21); }
