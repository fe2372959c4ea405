// Casts that undo each other vanish.
// dxc: -T cs_6_0
// lacks: bitcast
RWBuffer<uint> o;
[numthreads(1, 1, 1)] void main() { o[0] = asuint(asfloat(o[1])); }
