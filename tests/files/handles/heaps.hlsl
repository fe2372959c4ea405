// Each heap is a feature, and its handles are annotated.
// dxc: -T cs_6_6
// has: resource-heap
// has: sampler-heap
// has: createHandleFromHeap\(.*i1 false, i1 true\)
RWBuffer<float> f;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
    Texture2D<float> t = ResourceDescriptorHeap[NonUniformResourceIndex(i)];
    SamplerState s = SamplerDescriptorHeap[1];
    f[0] = t.SampleLevel(s, 0, 0);
}
