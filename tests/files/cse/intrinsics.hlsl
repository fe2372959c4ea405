// A pure intrinsic is called once.
// dxc: -T cs_6_0
// lacks: (?s); Sin.*; Sin
RWBuffer<float> f;
[numthreads(1, 1, 1)] void main() { float x = f[0]; f[0] = sin(x); f[1] = sin(x) + 1; }
