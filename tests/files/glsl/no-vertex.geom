// The position must be written, though no vertex is emitted.
// dxc: -T gs_6_0
// has: dx.op.storeOutput
#version 450
layout(points) in;
layout(points, max_vertices = 1) out;
void main() { gl_Position = vec4(1); }
