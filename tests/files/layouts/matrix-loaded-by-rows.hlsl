// As in DXC, `Load` reads a structured buffer's matrix by rows, though `[]` reads it by columns.
// dxc: -T ps_6_0
// has: bufferLoad.f32\(i32 68, %dx.types.Handle %\d+, i32 5, i32 12\)
// lacks: i32 5, i32 8\)
StructuredBuffer<float2x3> matrices;
float3 main() : SV_Target { return matrices.Load(5)[1]; }
