// Adding doubles needs less than dividing them.
// dxc: -T cs_6_0
// has: ;\s+doubles
// lacks: double-extensions
// dxc: -T cs_6_0 -D DIVIDE
// has: double-extensions
RWBuffer<float> f;
[numthreads(1, 1, 1)] void main() {
    double x = f[0];
#ifdef DIVIDE
    f[0] = float(3 / x);
#else
    f[0] = float(x + x);
#endif
}
