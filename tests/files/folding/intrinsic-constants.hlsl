// Intrinsics of constants fold.
// dxc: -T cs_6_0
// lacks: dx.op.(unary|binary|tertiary|dot)
RWBuffer<float> f;
[numthreads(1, 1, 1)] void main() {
    float a = 16, b = -2.5;
    f[0] = sqrt(a) + abs(b) + floor(b) + max(a, b) + saturate(a) + dot(float2(a, b), float2(2, 4));
}
