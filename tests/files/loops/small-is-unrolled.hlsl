// A short loop with a constant count is unrolled, unless `-Od` is given.
// dxc: -T cs_6_0
// lacks: phi
// dxc: -T cs_6_0 -Od
// has: phi
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
    uint x = i; for (uint k = 1; k < 4; k++) x = x * x + k; o[0] = x;
}
