// Fast math drops neutral operands.
// dxc: -T cs_6_0
// lacks: = f(add|sub|mul|div)
RWBuffer<float> f;
[numthreads(1, 1, 1)] void main() { f[0] = (f[1] * 1 + 0) / 1 - 0; }
