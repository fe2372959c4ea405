#version 460
#extension GL_EXT_multiview : require
layout(location = 0) in vec3 corner;
layout(location = 0) out vec2 shift;
layout(binding = 0) uniform Eyes { vec2 shifts[2]; };

void main() {
    shift = shifts[gl_ViewIndex];
    gl_Position = vec4(2 * corner.xy - shift, abs(corner.z) / 2, 1);
}
