// Other lanes are active inside a branch, so a wave operation is repeated there.
// dxc: -T cs_6_0
// has: (?s); WaveActiveOp.*br i1.*; WaveActiveOp
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
    o[0] = WaveActiveSum(i); if (i > 2) o[1] = WaveActiveSum(i);
}
