// A later iteration's store may change what a loop loads.
// dxc: -T cs_6_0
// has: (?s)= phi .*= load\s
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
    uint a[8]; a[0] = 5; for (uint k = 0; k < i; k++) { o[k] = a[0]; a[k] = k; }
}
