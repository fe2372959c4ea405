// A read-only buffer is loaded once, even across a store.
// dxc: -T cs_6_0
// lacks: (?s); BufferLoad.*; BufferLoad
RWBuffer<uint> o;
Buffer<uint> source;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { o[0] = source[i]; o[1] = source[i]; }
