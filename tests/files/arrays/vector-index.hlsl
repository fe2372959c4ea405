// A computed index into a vector needs no memory, to read or to write.
// dxc: -T cs_6_0
// lacks: alloca
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
    uint3 v = uint3(o[1], 5, 6); v[i] = 9; o[0] = v[o[2]];
}
