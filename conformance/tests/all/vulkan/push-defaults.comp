// dxc: -T cs_6_0
// Push constants take the order of matrices from `uniform`, and nothing from `buffer`. Expected 4 and 10.
#version 460
#extension GL_EXT_scalar_block_layout : require
layout(row_major) uniform;
layout(scalar) buffer;
layout(binding = 0) buffer Result { float result[]; };
layout(push_constant) uniform Push { float scale; vec3 place; mat2 turn; };
void main() {
    result[0] = place.x;
    result[1] = turn[0][1];
}
