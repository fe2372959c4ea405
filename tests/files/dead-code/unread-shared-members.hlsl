// Groupshared memory that is only written goes, with what feeds it.
// dxc: -T cs_6_0
// lacks: float
struct Item { float4 unread; uint id; };
ByteAddressBuffer items;
RWBuffer<uint> o;
groupshared Item current;
[numthreads(64, 1, 1)] void main(uint i : SV_GroupIndex) {
    if (i == 0) current = items.Load<Item>(0);
    GroupMemoryBarrierWithGroupSync();
    o[i] = current.id;
}
