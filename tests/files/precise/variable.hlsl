// What a precise variable comes from is not fast.
// dxc: -T cs_6_0
// has: fmul float
// has: fadd fast float
RWBuffer<float> f;
[numthreads(1, 1, 1)] void main() { precise float square = f[0] * f[0]; f[0] = square; f[1] = f[2] + f[3]; }
