// Asking for a level first does not make a shadow sampler a plain one.
// dxc: -T ps_6_8
// has: (?s)calculateLOD.*sampleCmp
#version 460
layout(binding = 0) uniform texture2D depths;
layout(binding = 1) uniform samplerShadow comparer;
layout(location = 0) in vec3 place;
layout(location = 0) out vec2 result;
void main() {
    result.x = textureQueryLod(sampler2DShadow(depths, comparer), place.xy).x;
    result.y = texture(sampler2DShadow(depths, comparer), place);
}
