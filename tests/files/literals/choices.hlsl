// Choices among literals have the value that 64 bits give, and use 64 bits only if they must.
// dxc: -T cs_6_0 -E narrow
// lacks: (?m)^  .*(i64|double)
// dxc: -T cs_6_0 -E wide
// has: icmp sgt i64
RWStructuredBuffer<uint> words;
RWStructuredBuffer<float> floats;

[numthreads(1, 1, 1)] void narrow() {
    bool c = words[0], d = words[1];
    words[2] = (c ? 0xFFFFFFFF : 0) > 5;
    words[3] = min(c ? 0xFFFFFFFF : 0, 16);
    words[4] = (c ? 0x80000000 : 0) | (d ? 1 : 0);
    // DXC divides in 32 bits here, which gives 0.
    words[5] = (c ? 0xFFFFFFFF : 8) / 2;
    floats[0] = c ? 0xFFFFFFFF : d ? 1 : 2;
    floats[1] = (c ? 0.1 : 0.7) * 3.0;
}

[numthreads(1, 1, 1)] void wide() {
    bool c = words[0], d = words[1];
    words[2] = (c ? 0xFFFFFFFF : 0) > (d ? 1 : 2);
}
