// Each component of a long vector keeps its own mark, however far along it is.
// dxc: -T ps_6_9 -E marked
// has: createHandleFromHeap\(.*i1 true\)
// dxc: -T ps_6_9 -E beside
// lacks: i1 true\)
ByteAddressBuffer slots;
float fetch(uint i, uint component) {
    vector<uint, 20> indices = slots.Load<vector<uint, 20> >(0);
    indices[0] = NonUniformResourceIndex(i);
    indices[16] = NonUniformResourceIndex(i + 1);
    Buffer<float> buffer = ResourceDescriptorHeap[(indices * 3)[component]];
    return buffer[0];
}
float marked(uint i : I) : SV_Target { return fetch(i, 16); }
float beside(uint i : I) : SV_Target { return fetch(i, 1); }
