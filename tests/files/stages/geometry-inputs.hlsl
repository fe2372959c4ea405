// A geometry shader may read a patch, or nothing.
// dxc: -T gs_6_0 -E patch
// dxc: -T gs_6_0 -E nothing
struct Vertex { float4 position : SV_Position; };

[maxvertexcount(1)] void patch(InputPatch<Vertex, 5> points, inout PointStream<Vertex> stream) {
    InputPatch<Vertex, 5> copy = points;
    stream.Append(copy[4]);
}

[maxvertexcount(1)] void nothing(inout PointStream<Vertex> stream) { stream.Append((Vertex)1); }
