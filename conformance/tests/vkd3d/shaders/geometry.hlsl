// compile: vs_6_0 -E vertex
// compile: gs_6_0 -E bands
// compile: ps_6_0 -E pixel
// Each of two instances turns each of two lines into a band two pixels high, of two strips with a gap between.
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

[instance(2)] [maxvertexcount(8)]
void bands(line End ends[2], uint primitive : SV_PrimitiveID, uint instance : SV_GSInstanceID, inout TriangleStream<Shaded> stream) {
    report.InterlockedAdd(0, 1);
    uint band = 2 * primitive + instance;
    for (uint strip = 0; strip < counting[0].z; strip++) {
        for (uint corner = 0; corner < 4; corner++) {
            float2 place = float2(4 * strip + 3 * (corner & 1), 2 * (band + (corner >> 1)));
            uint2 tags = uint2(ends[instance].id, ends[1].values[strip].y);
            Shaded shaded = { place.x / 4 - 1, 1 - place.y / 4, 0, 1, place.x, tags, place.x - 1 };
            stream.Append(shaded);
        }
        stream.RestartStrip();
    }
}

float4 pixel(Shaded shaded) : SV_Target { return float4(shaded.across, shaded.position.y, shaded.tags); }
