// 64-bit atomics on typed resources and through the heap are features.
// dxc: -T cs_6_6
// has: atomic-int64-typed
// has: atomic-int64-heap
RWTexture1D<uint64_t> t;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
    RWByteAddressBuffer raw = ResourceDescriptorHeap[0];
    InterlockedAdd(t[0], i);
    raw.InterlockedAdd64(0, i);
}
