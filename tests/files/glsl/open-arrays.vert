// What the pipeline provides with `[]` ends at its greatest constant index, so what follows it has room.
// dxc: -T vs_6_0
// has: SV_ClipDistance +0 +xyz
#version 450
#extension GL_EXT_nonuniform_qualifier : require
const int PLANE = 2;
layout(binding = 0) uniform textureBuffer few[];
layout(binding = 2) uniform textureBuffer any_number[];
layout(location = 0) out float weights[];
layout(location = 2) out Shading { float fog; float lights[]; } shading;
void main() {
    weights[1] = texelFetch(few[1], 0).x;
    shading.lights[1] = texelFetch(any_number[0], 0).x + texelFetch(any_number[gl_VertexIndex], 0).x;
    gl_ClipDistance[PLANE] = 1;
}
