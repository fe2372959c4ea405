#version 460
#extension GL_EXT_ray_query : require
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform accelerationStructureEXT scene;
struct Hit { vec4 place; vec3 origin; vec3 direction; mat4x3 there; mat4x3 back; ivec4 ids; };
struct Result { Hit candidates; Hit committed; vec4 ray; };
layout(binding = 1) buffer Results { Result results[64]; };
#define ADD_HIT(hit, is_committed) \
    hit.origin += rayQueryGetIntersectionObjectRayOriginEXT(query, is_committed); \
    hit.direction += rayQueryGetIntersectionObjectRayDirectionEXT(query, is_committed); \
    hit.there += rayQueryGetIntersectionObjectToWorldEXT(query, is_committed); \
    hit.back += rayQueryGetIntersectionWorldToObjectEXT(query, is_committed); \
    hit.ids.x += rayQueryGetIntersectionInstanceIdEXT(query, is_committed); \
    hit.ids.x += 4 * rayQueryGetIntersectionInstanceCustomIndexEXT(query, is_committed); \
    hit.ids.y += rayQueryGetIntersectionGeometryIndexEXT(query, is_committed); \
    hit.ids.z += rayQueryGetIntersectionPrimitiveIndexEXT(query, is_committed); \
    hit.ids.w += int(rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT(query, is_committed))
#define TRIANGLE(is_committed) vec4( \
    rayQueryGetIntersectionBarycentricsEXT(query, is_committed), \
    rayQueryGetIntersectionFrontFaceEXT(query, is_committed), \
    rayQueryGetIntersectionTEXT(query, is_committed))
void consider(rayQueryEXT query, inout Hit sum) {
    ADD_HIT(sum, false);
    if (rayQueryGetIntersectionTypeEXT(query, false) == gl_RayQueryCandidateIntersectionTriangleEXT) {
        sum.place += TRIANGLE(false);
        if (sum.place.x < 0.5) rayQueryConfirmIntersectionEXT(query);
    } else if (rayQueryGetIntersectionCandidateAABBOpaqueEXT(query) && sum.ids.z > 3) {
        rayQueryGenerateIntersectionEXT(query, 0.06);
        rayQueryTerminateEXT(query);
    }
}
void main() {
    uint own = gl_LocalInvocationIndex;
    Result result = results[own];
    vec3 direction = vec3(vec2(gl_LocalInvocationID.xy) / 2 - 1.7, own % 2 == 0 ? 1 : -1);
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, own % 3 == 0 ? gl_RayFlagsNoOpaqueEXT : 0, 7, result.ray.xyz, 0.05, direction, 9);
    while (rayQueryProceedEXT(query)) consider(query, result.candidates);
    uint kind = rayQueryGetIntersectionTypeEXT(query, true);
    if (kind != gl_RayQueryCommittedIntersectionNoneEXT) { ADD_HIT(result.committed, true); }
    if (kind == gl_RayQueryCommittedIntersectionTriangleEXT) result.committed.place = TRIANGLE(true);
    result.ray.xyz = rayQueryGetWorldRayOriginEXT(query) + 2 * rayQueryGetWorldRayDirectionEXT(query);
    result.ray.w = rayQueryGetRayTMinEXT(query) + rayQueryGetRayFlagsEXT(query) + 4 * kind;
    results[own] = result;
}
