// A chain of `else if` meets in one phi.
// dxc: -T cs_6_0
// lacks: (?s)= phi .*= phi\s
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
    uint x; if (i == 0) x = o[1]; else if (i == 1) x = o[2]; else x = o[3]; o[0] = x;
}
