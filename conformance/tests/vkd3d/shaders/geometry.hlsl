// compile: vs_6_0 -E vertex
// compile: gs_6_0 -E bands
// compile: ps_6_0 -E pixel
// Turns each end of two lines into a band two pixels high, of two strips with a gap between. vkd3d has no instances.
RWByteAddressBuffer report : register(u0);
cbuffer Constants : register(b0) { float4 counting[2]; }

struct End { float2 values[2] : VALUE; uint id : ID; };
struct Shaded {
    float4 position : SV_Position;
    float across : ACROSS;
    nointerpolation uint2 tags : TAG;
    float clipped : SV_ClipDistance;
};

End vertex(uint id : SV_VertexID) {
    End end = { 0, id, 0, 10 * id, id };
    return end;
}

void draw_band(End ends[2], uint band, uint end, inout TriangleStream<Shaded> stream) {
    for (uint strip = 0; strip < counting[0].z; strip++) {
        for (uint corner = 0; corner < 4; corner++) {
            float2 place = float2(4 * strip + 3 * (corner & 1), 2 * (band + (corner >> 1)));
            uint2 tags = uint2(ends[end].id, ends[1].values[strip].y);
            Shaded shaded = { place.x / 4 - 1, 1 - place.y / 4, 0, 1, place.x, tags, place.x - 1 };
            stream.Append(shaded);
        }
        stream.RestartStrip();
    }
}

[maxvertexcount(16)]
void bands(line End ends[2], uint primitive : SV_PrimitiveID, inout TriangleStream<Shaded> stream) {
    report.InterlockedAdd(0, 1);
    for (uint end = 0; end < counting[0].z; end++) draw_band(ends, 2 * primitive + end, end, stream);
}

float4 pixel(Shaded shaded) : SV_Target { return float4(shaded.across, shaded.position.y, shaded.tags); }
