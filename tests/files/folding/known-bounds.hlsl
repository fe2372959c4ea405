// A mask or a clamp that cannot change its operand is dropped.
// dxc: -T cs_6_0
// lacks: UMin
RWBuffer<uint> o;
[numthreads(1, 1, 1)] void main() { o[0] = min(o[1] & 7, 100u); o[1] = 1u << (o[2] >> 28); }
