// After early tests, a depth is only a variable.
#version 450
layout(early_fragment_tests) in;
layout(location = 0) out vec4 colour;
void main() {
    gl_FragDepth = 1 - gl_FragCoord.z;
    colour = vec4(gl_FragDepth);
}
