// More than eight UAVs are a feature.
// dxc: -T cs_6_0
// has: 64-uavs
RWBuffer<uint> all[9];
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { all[i][0] = 1; }
