// Nothing is emitted after a return.
// dxc: -T cs_6_0
// lacks: i32 99
RWBuffer<uint> o;
[numthreads(1, 1, 1)] void main() { o[0] = 1; return; o[1] = 99; }
