// Texture operations are not repeated without a hint.
// dxc: -T cs_6_0
// has: phi
RWBuffer<float> f;
Texture2D<float> t;
[numthreads(1, 1, 1)] void main() {
    float sum = 0; for (int k = 0; k < 4; k++) sum += t[uint2(k, 0)]; f[0] = sum;
}
