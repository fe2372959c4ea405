// `NonUniformResourceIndex` marks the handles whose index comes from it, and no others.
// dxc: -T ps_6_6 -E unrelated
// lacks: i1 true\)
// dxc: -T ps_6_6 -E passed
// has: createHandleFromHeap\(.*i1 true\)
// dxc: -T ps_6_6 -E carried
// has: createHandleFromHeap\(.*i1 true\)
// dxc: -T ps_6_6 -E stored
// has: createHandleFromHeap\(.*i1 true\)
// dxc: -T ps_6_6 -E evened
// lacks: i1 true\)
uint slot;
float fetch(uint index) { Buffer<float> buffer = ResourceDescriptorHeap[index]; return buffer[0]; }
float unrelated(uint i : I) : SV_Target { fetch(NonUniformResourceIndex(slot)); return fetch(slot); }
float passed(uint i : I) : SV_Target { return fetch(min(NonUniformResourceIndex(i), 9) + 1); }
float carried(uint i : I) : SV_Target {
    float sum = 0;
    for (uint index = 0; sum < 1; index = NonUniformResourceIndex(i)) sum += fetch(index);
    return sum;
}
float stored(uint i : I) : SV_Target {
    uint indices[5];
    indices[slot] = NonUniformResourceIndex(i);
    return fetch(indices[2]);
}
float evened(uint i : I) : SV_Target { return fetch(WaveReadLaneFirst(NonUniformResourceIndex(i))); }
