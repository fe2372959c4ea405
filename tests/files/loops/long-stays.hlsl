// A long loop stays one.
// dxc: -T cs_6_0
// has: phi
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
    uint x = i; for (uint k = 0; k < 100; k++) x = x * x + k; o[0] = x;
}
