// Unrolling makes the indices constant, so the array needs no memory.
// dxc: -T cs_6_0
// lacks: alloca
RWBuffer<float> f;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
    float a[16]; for (int k = 0; k < 16; k++) a[k] = sin(cos(exp2(i + k))); f[0] = a[1] * a[15];
}
