// Derivatives in a mesh shader are a feature.
// dxc: -T ms_6_6
// has: mesh-derivatives
RWBuffer<float> f;
[numthreads(2, 2, 1)] [outputtopology("line")] void main(uint i : SV_GroupIndex) { f[i] = ddx(f[i]); }
