// Outputs that are declared and never written leave the depth and the coverage alone.
#version 450
layout(depth_greater) out float gl_FragDepth;
layout(location = 0) out vec4 colour;
void never_called() { gl_SampleMask[0] = 0; }
void main() { colour = gl_FragCoord; }
