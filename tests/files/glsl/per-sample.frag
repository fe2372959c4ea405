// A shader that runs for each sample has that sample's position, and only its bit of the coverage.
// dxc: -T ps_6_0 -DRATE=sample
// has: "SV_Position", i8 9, i8 3, ![0-9]+, i8 7,
// has: shl i32 1,
// dxc: -T ps_6_0 -DRATE=centroid
// has: "SV_Position", i8 9, i8 3, ![0-9]+, i8 4,
// lacks: SV_SampleIndex
#version 450
layout(location = 0) RATE in float weight;
layout(location = 0) out vec3 colour;
void main() { colour = vec3(gl_FragCoord.x, weight, gl_SampleMaskIn[0]); }
