// Signed and unsigned atomics differ, and stay even if their results are unused.
// dxc: -T cs_6_0
// has: atomicBinOp.i32\(i32 78, [^,]*, i32 4,
// has: atomicBinOp.i32\(i32 78, [^,]*, i32 6,
RWBuffer<uint> o;
RWTexture2D<int> t;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
    InterlockedMin(t[uint2(i, 1)], -3); InterlockedMin(o[0], 3u);
}
