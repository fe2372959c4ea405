// A plain shader requires nothing.
// dxc: -T cs_6_0
// lacks: requires
RWBuffer<float> f;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { f[i] = f[0] * 2; }
