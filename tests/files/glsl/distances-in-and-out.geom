// The distances that come in and those that go out have their own lengths.
// dxc: -T gs_6_0
// has: (?s)SV_ClipDistance +0 +x  .*SV_ClipDistance +0 +xyz
#version 450
layout(points) in;
layout(points, max_vertices = 1) out;
in gl_PerVertex { float gl_ClipDistance[1]; } gl_in[];
out gl_PerVertex { float gl_ClipDistance[3]; };
void main() {
    gl_ClipDistance[2] = gl_in[0].gl_ClipDistance[0];
    EmitVertex();
}
