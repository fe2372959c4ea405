// Arrays of arrays and of vectors are one flat array.
// dxc: -T cs_6_0
// has: alloca \[60 x i32\]
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
    uint2 a[5][6]; a[i][o[2]] = uint2(5, i); o[0] = a[o[3]][o[1]].y;
}
