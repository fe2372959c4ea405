// A wave operation is not moved out of its branch.
// dxc: -T cs_6_0
// has: (?s)br i1.*; WaveActiveOp
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
    uint x = 0; if (i > 2) x = WaveActiveSum(i); o[0] = x;
}
