// `-Gis` makes everything precise.
// dxc: -T cs_6_0 -Gis
// lacks: fast
RWBuffer<float> f;
[numthreads(1, 1, 1)] void main() { f[0] = f[1] * f[2] + 1; }
