// A return leaves one loop at a time, carried on by a flag.
// dxc: -T cs_6_0
// has: phi i1
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
    for (uint a = 0; a < i; a++) for (uint b = 0; b < i; b++) if (o[a + b] == 0) return; o[0] = 1;
}
