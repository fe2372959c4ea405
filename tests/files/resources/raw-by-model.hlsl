// Raw operations, with their masks, start at model 6.2.
// dxc: -T cs_6_0
// has: ; BufferLoad
// dxc: -T cs_6_2
// has: ; RawBufferLoad
RWByteAddressBuffer b;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { b.Store2(16, b.Load2(4 * i)); }
