// An array with constant indices is only values.
// dxc: -T cs_6_0
// lacks: alloca
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
    uint a[100]; a[3] = i; a[99] = 2; o[0] = a[3] * a[99];
}
