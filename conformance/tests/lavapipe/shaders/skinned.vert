#version 460
layout(location = 0) in vec3 position;
layout(location = 1) in uvec2 joints;
layout(location = 2) in mat2 turn;
layout(location = 0) out Surface { vec2 uv; flat int instance; } surface;
layout(location = 3) out vec3 weights[2];
layout(set = 1, binding = 0, row_major) uniform Skin { mat4x3 bones[3]; };
layout(push_constant) uniform Pushed { layout(offset = 16) vec2 shift; };

void main() {
    vec3 moved = mix(bones[joints.x] * vec4(position, 1), bones[joints.y] * vec4(position, 1), 0.25);
    surface.uv = turn * position.xy;
    surface.instance = gl_InstanceIndex + 10 * gl_VertexIndex;
    weights = vec3[](moved, moved.zyx);
    gl_Position = vec4(moved.xy - shift, 0.5, 1.0 + abs(position.z));
}
