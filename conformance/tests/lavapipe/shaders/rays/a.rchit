// It traces again with the payload that it was given, and with one of its own.
#version 460
#extension GL_EXT_ray_tracing : require
layout(binding = 0) uniform accelerationStructureEXT scene;
struct Path { vec4 place; mat2x3 ray; ivec4 ids; float visits; uint depth; bool is_hit; };
layout(location = 0) rayPayloadInEXT Path path;
layout(location = 1) rayPayloadEXT float light;
hitAttributeEXT vec2 attributes;
void main() {
    vec3 place = gl_ObjectToWorldEXT * vec4(gl_ObjectRayOriginEXT + gl_HitTEXT * gl_ObjectRayDirectionEXT, 1);
    if (path.depth++ == 0 && gl_PrimitiveID < 2) {
        traceRayEXT(scene, 0, 5, 0, 2, 0, place, 0.1, gl_WorldRayDirectionEXT.zxy, 5, 0);
    }
    light = 0.5;
    uint flags = gl_RayFlagsOpaqueEXT | gl_RayFlagsSkipClosestHitShaderEXT | gl_RayFlagsTerminateOnFirstHitEXT;
    traceRayEXT(scene, flags, 1, 0, 0, 1, place, 0.1, vec3(0, 1, 0), 3, 1);
    path.place += vec4(place, light);
    path.ray += mat2x3(gl_WorldRayOriginEXT + vec3(attributes, gl_RayTminEXT), gl_WorldToObject3x4EXT[1].yzw);
    path.ids += ivec4(gl_InstanceID + 4 * gl_InstanceCustomIndexEXT, gl_PrimitiveID, gl_GeometryIndexEXT, gl_HitKindEXT % 8);
    path.visits += gl_IncomingRayFlagsEXT;
    path.is_hit = true;
}
