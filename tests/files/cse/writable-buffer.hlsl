// A store may change what a writable buffer holds, so it is loaded again.
// dxc: -T cs_6_0
// has: (?s); BufferLoad.*; BufferStore.*; BufferLoad
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { o[i] = o[0] + 1; o[1] = o[0]; }
