struct Detailed { float3 place : POINT; float detail : DETAIL; };
struct Plain { float3 place : POINT; };
struct Patch { float edges[4] : SV_TessFactor; float3 centre : CENTRE; float inside[2] : SV_InsideTessFactor; };

Patch factors(InputPatch<Detailed, 4> given, OutputPatch<Plain, 4> moved, uint id : SV_PrimitiveID) {
    float detail = given[0].detail;
    Patch patch = { detail, detail, 2, id, moved[2].place, detail, 1 };
    return patch;
}

[domain("quad")] [partitioning("fractional_odd")] [outputtopology("triangle_cw")] [outputcontrolpoints(4)]
[patchconstantfunc("factors")] [maxtessfactor(16)]
float3 hull(InputPatch<Detailed, 4> given, uint id : SV_OutputControlPointID) : POINT {
    return given[id].place.yzx;
}

[domain("quad")]
float4 domain(OutputPatch<Plain, 4> points, Patch patch, float2 location : SV_DomainLocation) : SV_Position {
    return float4(points[3].place + patch.centre, location.y * patch.edges[1]);
}

#if __SHADER_TARGET_MINOR >= 1
void line_detail(uint view : SV_ViewID, out float both[2] : SV_TessFactor) {
    both[0] = view;
    both[1] = 8;
}

[domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(1)]
[patchconstantfunc("line_detail")]
float3 lines(InputPatch<Plain, 2> given) : POINT {
    return given[1].place;
}
#endif
