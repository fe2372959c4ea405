// The validator refuses a constant row past the end of its buffer, so the first stands for it.
// dxc: -T ps_6_0 -E direct
// lacks: CBufferLoadLegacy.*\b7\b
// The row may turn out to be constant only once the loop has ended.
// dxc: -T ps_6_0 -E carried
// lacks: CBufferLoadLegacy.*\b7\b
cbuffer Table { float4 rows[2]; };
uint index(uint x) { return x; }
float4 direct() : SV_Target { return rows[index(7)]; }
float4 carried(uint n : N) : SV_Target {
    uint at = 7;
    float4 sum = 0;
    [loop] for (uint round = 0; round < n; ++round) {
        sum = sum * 2 + rows[at];
        if (round == 3) at = 7;
    }
    return sum;
}
