// `[unroll]` unrolls past the budget for loops with no hint.
// dxc: -T cs_6_0
// lacks: phi
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
    uint n = 0; [unroll] for (uint k = 0; k < 200; k++) n += k; o[0] = n * i;
}
