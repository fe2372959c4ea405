// What nothing uses is swept, along with its resource.
// dxc: -T cs_6_0
// lacks: Sin|unused
RWBuffer<float> f;
Buffer<float> unused;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { float x = sin(unused[i]); f[0] = 1; }
