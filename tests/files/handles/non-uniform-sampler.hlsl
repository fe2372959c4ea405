// A sampler's index is marked too, and a uniform texture's is not.
// dxc: -T ps_6_0
// has: createHandle\(i32 57, i8 3.*i1 true\)
// has: createHandle\(i32 57, i8 0.*i1 false\)
Texture2D<float> t;
SamplerState samplers[4];
float main(uint i : I) : SV_Target { return t.Sample(samplers[NonUniformResourceIndex(i)], 0); }
