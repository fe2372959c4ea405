#version 460
#extension GL_EXT_multiview : require
layout(location = 0) in vec2 shift;
layout(location = 0) out vec4 colour;

void main() {
    colour = vec4(shift, gl_ViewIndex, 1);
}
