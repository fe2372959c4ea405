// A store that is overwritten unread is dropped.
// dxc: -T cs_6_0
// lacks: store i32 5
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { uint a[8]; a[i] = 5; a[i] = 6; o[0] = a[o[1]]; }
