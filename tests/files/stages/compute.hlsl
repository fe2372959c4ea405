// Only the components that are used are asked for.
// dxc: -T cs_6_0
// lacks: (?s); ThreadId\n.*; ThreadId\n
RWBuffer<uint> o;
[numthreads(8, 4, 2)] void main(uint3 id : SV_DispatchThreadID, uint3 group : SV_GroupID, uint3 own : SV_GroupThreadID) {
    o[id.y] = group.z + own.x;
}
