// A long arm is not run needlessly.
// dxc: -T cs_6_0
// has: phi float
RWBuffer<float> f;
[numthreads(1, 1, 1)] void main() {
    float4 x = f[0] * float4(1, 2, 3, 4); if (x.x > 0) x = sin(cos(exp2(sqrt(frac(log2(x)))))); f[0] = dot(x, x);
}
