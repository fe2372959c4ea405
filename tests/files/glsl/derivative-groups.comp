// With groups for derivatives, a compute shader chooses its level as a fragment shader does.
// dxc: -T cs_6_6 -DGROUPS=derivative_group_quadsKHR -DROWS=2
// has: dx.op.sample.f32
// dxc: -T cs_6_6 -DGROUPS=derivative_group_linearKHR -DROWS=2
// error: only in a workgroup of one row
#version 450
#extension GL_KHR_compute_shader_derivatives : require
layout(local_size_x = 4, local_size_y = ROWS, GROUPS) in;
layout(binding = 0) uniform sampler1D ramp;
layout(binding = 1) buffer Result { float result; };
void main() { result = texture(ramp, gl_LocalInvocationIndex).x; }
