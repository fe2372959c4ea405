// A mesh shader writes vertices, primitives and indices.
// dxc: -T ms_6_5
// has: (?s); SetMeshOutputCounts.*; StoreVertexOutput.*; StorePrimitiveOutput.*; EmitIndices
struct Payload { float x; };
struct V { float x : X; };
struct P { bool is_culled : SV_CullPrimitive; };
[numthreads(2, 1, 1)] [outputtopology("line")]
void main(uint i : SV_GroupIndex, in payload Payload given, out vertices V points[2], out primitives P lines[1], out indices uint2 ends[1]) {
    SetMeshOutputCounts(2, 1);
    points[i].x = given.x;
    lines[0].is_culled = false;
    ends[0] = uint2(0, 1);
}
