// A raw buffer's minimum and maximum are unsigned only if the operand is the unsigned type of their width.
// dxc: -T cs_6_6
// has: atomicBinOp.i32.*, i32 7, i32 0,
// has: atomicBinOp.i32.*, i32 6, i32 4,
// has: atomicBinOp.i32.*, i32 5, i32 8,
// has: atomicBinOp.i64.*, i32 5, i32 16,
// has: atomicBinOp.i64.*, i32 7, i32 24,
// has: rawBufferStore.i64.*, i32 32, i32 undef, i64 1, i64 1,
RWByteAddressBuffer bytes;

[numthreads(1, 1, 1)] void main() {
    bytes.InterlockedMax(0, 3);
    bytes.InterlockedMin(4, 0xFFFFFFFF);
    bytes.InterlockedMax(8, -3);
    bytes.InterlockedMax64(16, 3u);
    bytes.InterlockedMax64(24, 0x100000000);
    bytes.Store(32, 1.xx);
}
