// The default stream is for outputs that are declared after it. Built-ins come before, unless they are declared again.
// dxc: -T gs_6_0
// has: m0:SV_Position
// has: m1:LOC
// dxc: -T gs_6_0 -D AGAIN
// error: no output is in stream 0
#version 460
layout(points) in;
layout(points, max_vertices = 2) out;
layout(stream = 1) out;
layout(location = 0) out float size;
#ifdef AGAIN
out gl_PerVertex { vec4 gl_Position; };
#endif
void main() {
    gl_Position = vec4(1);
    EmitStreamVertex(0);
    size = 2;
    EmitStreamVertex(1);
}
