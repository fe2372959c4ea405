// From HLSL 2021, the right of `&&` runs only if it is needed.
// dxc: -T cs_6_0
// has: br i1
// dxc: -T cs_6_0 -HV 2018
// lacks: br i1
RWBuffer<uint> o;
bool noted() { o[1] = 1; return true; }
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { o[0] = i > 2 && noted(); }
