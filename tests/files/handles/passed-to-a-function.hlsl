// A resource that is passed on keeps its one handle.
// dxc: -T cs_6_0
// lacks: (?s); CreateHandle\n.*; CreateHandle\n
RWBuffer<uint> o;
void put(RWBuffer<uint> to, uint at) { to[at] = 1; }
[numthreads(1, 1, 1)] void main() { put(o, 0); put(o, 1); }
