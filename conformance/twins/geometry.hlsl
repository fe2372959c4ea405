struct Corner { float4 position : SV_Position; };
struct Sized { float4 position : SV_Position; float2 size : SIZE; };
struct Placed { float4 position : SV_Position; uint viewport : SV_ViewportArrayIndex; };
struct Record { float2 extent : EXTENT; uint source : SOURCE; };

[maxvertexcount(2)] [instance(3)]
void streams(triangle Sized corners[3], uint primitive : SV_PrimitiveID, uint instance : SV_GSInstanceID,
             inout PointStream<Placed> first, inout PointStream<Record> second) {
    Placed placed = { corners[instance].position, instance };
    first.Append(placed);
    Record record = { corners[1].size, primitive };
    second.Append(record);
    second.RestartStrip();
}

[maxvertexcount(4)]
void strip(lineadj Corner corners[4], uint view : SV_ViewID, inout TriangleStream<Placed> output) {
    Placed placed = { corners[3].position, view };
    output.Append(placed);
    output.RestartStrip();
}
