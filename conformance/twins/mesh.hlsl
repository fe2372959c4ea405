struct Work { float3 origin; uint list[8]; };
struct Vertex { float4 position : SV_Position; float shade : SHADE; };
struct Primitive { uint2 material : MATERIAL; bool culled : SV_CullPrimitive; uint layer : SV_RenderTargetArrayIndex; };
groupshared Work work;
groupshared float scratch[32];

[numthreads(8, 1, 1)]
void task(uint index : SV_GroupIndex) {
    work.list[index] = index;
    GroupMemoryBarrierWithGroupSync();
    DispatchMesh(8, 1, 1, work);
}

[numthreads(1, 1, 1)]
void local_task(uint3 group : SV_GroupID) {
    Work nothing = (Work)0;
    DispatchMesh(group.x, group.y, group.z, nothing);
}

[numthreads(32, 1, 1)] [outputtopology("triangle")]
void mesh(uint index : SV_GroupIndex, uint view : SV_ViewID, in payload Work given, out vertices Vertex points[32],
          out primitives Primitive faces[16], out indices uint3 corners[16]) {
    SetMeshOutputCounts(32, 16);
    points[index].position = float4(given.origin, 1);
    scratch[index] = given.origin.y;
    GroupMemoryBarrierWithGroupSync();
    points[index].shade = scratch[0];
    uint kind = given.list[index & 7];
    faces[index >> 1].material = uint2(kind, index);
    faces[index >> 1].culled = kind == 0;
    faces[index >> 1].layer = view;
    corners[index >> 1] = uint3(index, index >> 1, 0);
}
