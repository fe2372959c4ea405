// Addresses in a raw buffer are multiples of 4 at most; in a structured buffer, 64-bit numbers are aligned.
// dxc: -T cs_6_3 -enable-16bit-types
// lacks: rawBuffer\w+\.i64\(i32 \d+.*, i32 8\)
// has: rawBufferLoad\.f64\(i32 \d+.*, i32 8\)
// has: rawBufferStore\.f64\(i32 \d+.*, i32 8\)
// has: rawBufferLoad\.i16\(i32 \d+.*, i32 2\)
RWByteAddressBuffer raw;
RWStructuredBuffer<double> reals;

[numthreads(1, 1, 1)] void main() {
    raw.Store<uint64_t>(12, raw.Load<uint64_t>(4));
    raw.Store<uint16_t>(22, raw.Load<uint16_t>(2));
    reals[0] = reals[1];
}
