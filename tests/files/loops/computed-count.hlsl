// Only the variables that the body writes get phis.
// dxc: -T cs_6_0
// lacks: (?s)= phi .*= phi .*= phi\s
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
    uint sum = 0, step = o[1]; for (uint k = 0; k < i; k++) sum += step; o[0] = sum + step;
}
