#version 460
layout(location = 0) centroid in vec2 covered;
layout(location = 1) in vec2 anywhere;
layout(location = 0) out vec4 offset;
layout(location = 1) out vec4 central;
layout(location = 2) out int coverage;

void main() {
    offset = vec4(covered, interpolateAtOffset(anywhere, vec2(0.25, -0.375)));
    central = vec4(gl_FragCoord.xy, interpolateAtCentroid(anywhere));
    coverage = gl_SampleMaskIn[0];
    gl_SampleMask[0] = int(gl_FragCoord.x);
}
