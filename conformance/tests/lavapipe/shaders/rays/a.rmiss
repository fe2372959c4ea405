#version 460
#extension GL_EXT_ray_tracing : require
struct Path { vec4 place; mat2x3 ray; ivec4 ids; float visits; uint depth; bool is_hit; };
layout(location = 0) rayPayloadInEXT Path path;
void main() { path.ray[1] += gl_WorldRayDirectionEXT; }
