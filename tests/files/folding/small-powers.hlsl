// A square needs no logarithm.
// dxc: -T cs_6_0
// lacks: Log
RWBuffer<float> f;
[numthreads(1, 1, 1)] void main() { f[0] = pow(f[1], 2); }
