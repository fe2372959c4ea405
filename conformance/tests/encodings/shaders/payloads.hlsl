// compile: lib_6_5
// compile: lib_6_6 -enable-16bit-types
// compile: as_6_5 -E amplify
// compile: ms_6_5 -E mesh -enable-16bit-types
// Structs that other shaders see, with members of every width.
struct Payload { uint tag; double real; half small; uint64_t big; min16float loose; float3 list[4]; };
RaytracingAccelerationStructure scene;
RWStructuredBuffer<float> data;

void fill(inout Payload payload, uint i) {
    payload.real += i;
    payload.small += i;
    payload.big += i;
    payload.loose += i;
    payload.list[i].y += 1;
}

float sum(Payload payload) { return payload.real + payload.small + payload.big + payload.loose + payload.list[1].y; }

[shader("miss")] void miss(inout Payload payload) { fill(payload, payload.tag); }

[shader("raygeneration")] void generate() {
    Payload payload = (Payload)0;
    RayDesc ray = { 0.xxx, 0, 1.xxx, 100 };
    TraceRay(scene, RAY_FLAG_NONE, 0xff, 0, 1, 0, ray, payload);
    RayQuery<RAY_FLAG_FORCE_OPAQUE> query;
    query.TraceRayInline(scene, RAY_FLAG_NONE, 0xff, ray);
    data[0] = sum(payload) + query.Proceed();
}

export double adjust(inout double2 pair, out half3 halves, in float list[4], uint i) {
    pair += list[i];
    halves = pair.x;
    return pair.y;
}

groupshared Payload work;

[shader("amplification")] [numthreads(4, 1, 1)] void amplify(uint i : SV_GroupIndex) {
    work.real = work.big = i;
    work.small = work.loose = i;
    work.list[i].y = i;
    DispatchMesh(1, 1, 1, work);
}

struct Vertex { float4 position : SV_Position; };

[shader("mesh")] [numthreads(4, 1, 1)] [outputtopology("line")]
void mesh(uint i : SV_GroupIndex, in payload Payload given, out vertices Vertex corners[4], out indices uint2 lines[4]) {
    SetMeshOutputCounts(4, 4);
    corners[i].position = given.real + given.small + given.big + given.loose + given.list[i].x;
    lines[i] = uint2(i, 0);
}
