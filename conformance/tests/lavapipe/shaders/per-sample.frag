#version 460
layout(location = 0) sample in vec2 own;
layout(location = 1) in vec2 anywhere;
layout(location = 2) flat in float constant;
layout(location = 0) out vec4 place;
layout(location = 1) out vec4 interpolated;
layout(location = 2) out ivec2 identity;

void main() {
    place = vec4(gl_FragCoord.xy, gl_SamplePosition);
    interpolated = vec4(own, interpolateAtSample(anywhere, 3 - gl_SampleID)) + interpolateAtCentroid(constant);
    identity = ivec2(gl_SampleID, gl_SampleMaskIn[0]);
}
