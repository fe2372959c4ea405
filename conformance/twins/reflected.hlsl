struct Light { float3 direction; row_major float2x3 turn; };
cbuffer Frame { float4 tint; float4x3 bones[2]; Light key; float gap; bool is_lit; row_major float1x2 edge; float4 spare; }
ConstantBuffer<Light> fills[2];
tbuffer Weights { uint count; float weights[4]; }
Texture2D unused : register(t0);
Texture2D layers[3];
Texture2DMS<float, 4> depth : register(t2);
StructuredBuffer<float3> points;
Texture2D rest[] : register(space1);
RWStructuredBuffer<float> plain;
RWStructuredBuffer<uint> counted;
SamplerState nearest;

[shader("pixel")]
float4 main(uint index : INDEX) : SV_Target {
    float4 sum = tint;
    float2 uv = float2(dot(fills[index].direction, points[index]), weights[index]);
    [branch] if (is_lit) plain[index] = depth.Load(index.xx, 0);
    [flatten] switch (index) { case 3: counted[counted.IncrementCounter()] = index; break; }
    [unroll] for (uint i = 0; i < 3; i++) sum += layers[i].Sample(nearest, uv, i.xx);
    [loop] for (uint k = 3; k < 5; k++) sum *= rest[k][index.xx];
    return sum;
}
