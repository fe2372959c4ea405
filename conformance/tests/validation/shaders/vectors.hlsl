// compile: cs_6_9 -enable-16bit-types
RWByteAddressBuffer bytes : register(u0);
RWStructuredBuffer<uint> items : register(u1);
groupshared vector<float, 6> rows[4];

[numthreads(4, 1, 1)]
void main(uint id : SV_GroupIndex) {
    vector<float, 6> a = bytes.Load<vector<float, 6> >(32 * id);
    vector<uint, 6> b = bytes.Load<vector<uint, 6> >(256);
    rows[id] = max(sqrt(a), 0.5) * b;
    GroupMemoryBarrierWithGroupSync();
    a = select(isnan(a), WaveActiveSum(a), rows[3 - id]);
    bytes.Store(512 + 32 * id, a + countbits(b));
    items[items.IncrementCounter()] = dot(a, a) + all(b) + any(a) + isinf(bytes.Load<half>(1024));
}
