// The runtime holds the size of a mesh shader's payload against the dispatch's, even if nothing reads it.
// dxc: -T ms_6_5
// has: i32 3, i32 1, i32 2, i32 12\}
struct Payload { float3 at; };
struct Vertex { float4 position : SV_Position; };
[numthreads(1, 1, 1)] [outputtopology("triangle")]
void main(in payload Payload given, out vertices Vertex corners[3], out indices uint3 triangles[1]) {
    SetMeshOutputCounts(1, 1);
    corners[0].position = 0;
    triangles[0] = 0;
}
