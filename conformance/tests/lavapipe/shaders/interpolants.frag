#version 460
layout(location = 0) in Block { vec2 a; flat float b; centroid vec3 c[2]; noperspective mat2 m; } v;
struct S { vec2 p; float q; };
layout(location = 6) in S s[2];
layout(location = 10) in float z;
layout(location = 11) in vec2 w;
layout(location = 0) out vec4 o0;
layout(location = 1) out vec4 o1;
layout(location = 2) out vec4 o2;
void main() {
    int i = int(gl_FragCoord.x) & 1;
    o0 = vec4(interpolateAtSample(v.a, i), interpolateAtOffset(v.b, vec2(0.25)), interpolateAtSample(v.c[i][i], 2));
    o1 = vec4(interpolateAtOffset(v.m[i], vec2(0.25, 0)), interpolateAtCentroid(s[i].p));
    o2 = vec4(interpolateAtSample(w.yx, 3), interpolateAtOffset(z, vec2(-0.25)), interpolateAtOffset(s[1].q, vec2(0.125 * i)));
}
