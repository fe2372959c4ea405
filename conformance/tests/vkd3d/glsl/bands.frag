#version 450
layout(location = 0) in float across;
layout(location = 1) flat in uvec2 tags;
layout(location = 0) out vec4 target;

void main() { target = vec4(across, gl_FragCoord.y, tags); }
