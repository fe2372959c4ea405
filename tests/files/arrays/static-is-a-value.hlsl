// A mutable static needs no memory.
// dxc: -T cs_6_0
// lacks: alloca|global
RWBuffer<uint> o;
static uint total = 3;
void add(uint x) { total += x; }
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { add(i); add(4); o[0] = total; }
