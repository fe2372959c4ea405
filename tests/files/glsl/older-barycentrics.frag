// NVIDIA's names mean what the later extension's do.
// dxc: -T ps_6_1
// has: SV_Barycentrics
// has: attributeAtVertex
#version 450
#extension GL_NV_fragment_shader_barycentric : require
layout(location = 0) pervertexNV in float corners[];
layout(location = 0) out float colour;
void main() { colour = gl_BaryCoordNV.y * corners[1]; }
