// `nonuniformEXT` holds for a function's result and for a parameter that is a descriptor.
// dxc: -T vs_6_0
// has: (?s)(createHandle\([^\n]*i1 true\).*){2}
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform textureBuffer tables[];
layout(location = 0) in ivec2 picks;
nonuniformEXT int pick() { return picks.x; }
vec4 first(nonuniformEXT textureBuffer table) { return texelFetch(table, 0); }
void main() { gl_Position = vec4(texelFetch(tables[pick()], 0).xy, first(tables[picks.y]).xy); }
