// Constant conditions choose their arms at compile time.
// dxc: -T cs_6_0
// lacks: \s(br|switch)\s
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
    int mode = 2;
    if (mode > 1) o[0] = i; else o[1] = i;
    switch (mode) { case 1: o[2] = 1; break; case 2: o[3] = 2; break; default: o[4] = 3; break; }
}
