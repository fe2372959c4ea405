// An index that specialisation puts out of range is no error, since its code may be switched off too.
// dxc: -T ps_6_0
// has: float 3.0
// dxc: -T ps_6_0 --override COUNT=1
// has: float 1.0
// dxc: -T ps_6_0 -DPLAIN=[2]
// error: has no element 2
#version 450
#ifndef PLAIN
#define PLAIN [1]
#endif
layout(constant_id = 0) const int DETAIL_MAP = -1;
layout(constant_id = 1) const int COUNT = 3;
const int NEXT_MAP = DETAIL_MAP - 1;
layout(binding = 0) uniform sampler2D maps[2];
layout(location = 0) out float colour;
void main() {
    float weights[COUNT];
    weights[0] = vec2(0, 1) PLAIN;
    if (COUNT > 2) weights[2] = 3;
    colour = weights[COUNT - 1];
    if (DETAIL_MAP >= 0) colour += texture(maps[DETAIL_MAP], vec2(0)).x + texture(maps[NEXT_MAP], vec2(0)).x;
}
