// A choice between equal values needs no condition.
// dxc: -T cs_6_0
// lacks: select|icmp
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { o[0] = o[1] > 3 ? i : i; }
