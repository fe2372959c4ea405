#version 450
layout(vertices = 3) out;
layout(binding = 0) uniform Constants { vec4 counting[2]; };
layout(location = 0) in vec2 corner_place[];
layout(location = 1) in float corner_weights[][2];
layout(location = 0) out Control { vec2 place; float weight; } controls[];
layout(location = 2) patch out vec2 stretch;

void main() {
    controls[gl_InvocationID].place = corner_place[gl_InvocationID];
    controls[gl_InvocationID].weight = corner_weights[gl_InvocationID][1];
    if (gl_InvocationID == 0) {
        gl_TessLevelOuter = float[](1, 1, 1, 0);
        gl_TessLevelInner[0] = counting[0].z;
        stretch = 2 * vec2(corner_place[1].x, corner_place[2].y);
    }
}
