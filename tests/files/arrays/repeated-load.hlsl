// An element is loaded once while nothing can change it.
// dxc: -T cs_6_0
// lacks: (?s)= load .*= load\s
RWBuffer<uint> o;
groupshared uint tile[8];
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { tile[o[2]] = 1; o[0] = tile[i]; o[1] = tile[i]; }
