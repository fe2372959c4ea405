// A number of 64 bits is two words of a signature, and a third runs over into the next location.
// dxc: -T vs_6_0
// has: LOC +0 +xyzw +0 +NONE +uint +xyzw\s+; LOC +1 +xy +1 +NONE +uint +xy
// dxc: -T vs_6_0 -spirv
// error: no inputs or outputs of 64 bits for Vulkan
#version 460
layout(location = 0) in dvec3 place;
void main() { gl_Position = vec4(place, 1); }
