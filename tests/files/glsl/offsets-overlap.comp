// dxc: -T cs_6_0
// error: `late` overlaps `early`, which ends at byte 8
#version 450
layout(binding = 0) buffer Block { layout(offset = 4) int late; layout(offset = 0) ivec2 early; };
void main() {}
