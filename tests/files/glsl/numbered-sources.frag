// GLSL's `#line` gives a source a number, which `__FILE__` stands for.
// dxc: -T ps_6_0 -DFAULT=place
// has: i32 7020\)
// dxc: -T ps_6_0 -DFAULT=missing
// error: 7:21:
#version 450
layout(location = 0) out int place;
#line 20 7
void main() { place = 1000 * __FILE__ + __LINE__;
    FAULT; }
