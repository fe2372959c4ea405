// Derivatives in a compute shader raise the validator version.
// dxc: -T cs_6_6
// has: !\{i32 1, i32 8\}
RWBuffer<float> f;
[numthreads(2, 2, 1)] void main(uint i : SV_GroupIndex) { f[i] = ddx_fine(f[i]); }
