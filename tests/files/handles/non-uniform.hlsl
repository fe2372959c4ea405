// `NonUniformResourceIndex` marks the handle.
// dxc: -T cs_6_0
// has: createHandle\(.*i1 true\)
// dxc: -T cs_6_6
// has: createHandleFromBinding\(.*i1 true\)
// dxc: -T lib_6_6
// has: dx.nonuniform
RWBuffer<uint> all[8];
[shader("compute")] [numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
    all[NonUniformResourceIndex(i)][0] = 1;
}
