// So do both arms, for each variable that they set.
// dxc: -T cs_6_0
// lacks: \sbr\s
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
    uint x, y; if (i > 2) { x = i + 1; y = 4; } else { x = i - 1; y = 5; } o[x] = y;
}
