// `continue` goes to the step, and `break` past it.
// dxc: -T cs_6_0
// has: phi
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
    for (uint k = 0; k < i; k++) { if (o[k] == 0) continue; if (o[k] == 1) break; o[k] = 2; }
}
