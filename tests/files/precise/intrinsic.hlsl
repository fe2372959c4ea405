// An intrinsic is marked by metadata.
// dxc: -T cs_6_0
// has: dx.precise
RWBuffer<float> f;
[numthreads(1, 1, 1)] void main() { precise float x = mad(f[0], f[1], f[2]); f[0] = x; }
