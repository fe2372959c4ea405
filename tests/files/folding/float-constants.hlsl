// Float arithmetic and comparisons on constants fold.
// dxc: -T cs_6_0
// lacks: = f(add|sub|mul|div|cmp)
RWBuffer<float> f;
[numthreads(1, 1, 1)] void main() {
    float a = 1.5, b = 0.25; f[0] = (a + b) * a - a / b; f[1] = a > b ? -a : b;
}
