// compile: vs_6_0 -E vertex
// compile: hs_6_0 -E quad_hull
// compile: ds_6_0 -E quad_domain
// compile: hs_6_0 -E triangle_hull
// compile: ds_6_0 -E triangle_domain
// compile: gs_6_0 -E count_triangles
// compile: ps_6_0 -E pixel
// Patches that cover the target, and colour it with what each stage was handed.
RWByteAddressBuffer report : register(u0);
cbuffer Constants : register(b0) { float4 counting[2]; }

struct Corner { float2 place : PLACE; float weights[2] : WEIGHT; uint id : ID; };
struct Control { float2 place : PLACE; float weight : WEIGHT; };
struct Shaded { float4 position : SV_Position; float4 colour : COLOUR; };

// Four corners of a quad, row by row; the first three, stretched, make a triangle.
Corner vertex(uint id : SV_VertexID) {
    Corner corner = { id & 1, id >> 1 & 1, id, 10 * id, id };
    return corner;
}

struct Quad { float edges[4] : SV_TessFactor; float inside[2] : SV_InsideTessFactor; float sums[2] : SUM; uint id : ID; };

Quad quad_constants(InputPatch<Corner, 4> corners, const OutputPatch<Control, 4> controls, uint id : SV_PrimitiveID) {
    Quad quad = (Quad)0;
    for (uint i = 0; i < 4; i++) {
        quad.edges[i] = counting[0].z;
        quad.sums[0] += corners[i].weights[1];
        quad.sums[1] += controls[i].weight;
    }
    quad.inside[0] = quad.inside[1] = counting[0].z;
    quad.id = id + corners[3].id;
    return quad;
}

[domain("quad")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(4)]
[patchconstantfunc("quad_constants")]
Control quad_hull(InputPatch<Corner, 4> corners, uint i : SV_OutputControlPointID) {
    Control control = { corners[i].place, corners[3 - i].weights[0] + 100 * i };
    return control;
}

[domain("quad")]
Shaded quad_domain(Quad quad, const OutputPatch<Control, 4> controls, float2 at : SV_DomainLocation) {
    float2 place = lerp(lerp(controls[0].place, controls[1].place, at.x), lerp(controls[2].place, controls[3].place, at.x), at.y);
    float constants = 1000 * quad.sums[0] + quad.sums[1] + quad.edges[1] / 4;
    Shaded shaded = { 2 * place.x - 1, 1 - 2 * place.y, 0, 1, 8 * place, constants, controls[quad.id - 2].weight };
    return shaded;
}

struct Triangle { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float2 stretch : STRETCH; };

Triangle triangle_constants(InputPatch<Corner, 3> corners) {
    Triangle constants = { 1, 1, 1, counting[0].z, 2 * corners[1].place.x, 2 * corners[2].place.y };
    return constants;
}

[domain("tri")] [partitioning("integer")] [outputtopology("triangle_ccw")] [outputcontrolpoints(3)]
[patchconstantfunc("triangle_constants")]
Control triangle_hull(InputPatch<Corner, 3> corners, uint i : SV_OutputControlPointID) {
    Control control = { corners[i].place, corners[i].weights[1] };
    return control;
}

[domain("tri")]
Shaded triangle_domain(Triangle constants, const OutputPatch<Control, 3> controls, float3 at : SV_DomainLocation) {
    float2 place = constants.stretch * (at.x * controls[0].place + at.y * controls[1].place + at.z * controls[2].place);
    Shaded shaded = { 2 * place.x - 1, 1 - 2 * place.y, 0, 1, 8 * place, constants.inside, controls[2].weight };
    return shaded;
}

[maxvertexcount(3)]
void count_triangles(triangle Shaded corners[3], inout TriangleStream<Shaded> stream) {
    report.InterlockedAdd(0, 1);
    for (uint i = 0; i < 3; i++) stream.Append(corners[i]);
}

float4 pixel(Shaded shaded) : SV_Target { return shaded.colour; }
