#version 450
layout(triangles, equal_spacing, ccw) in;
layout(location = 0) in Control { vec2 place; float weight; } controls[];
layout(location = 2) patch in vec2 stretch;
layout(location = 0) out vec4 colour;

void main() {
    vec2 at = stretch * (mat3x2(controls[0].place, controls[1].place, controls[2].place) * gl_TessCoord);
    gl_Position = vec4(2 * at.x - 1, 1 - 2 * at.y, 0, 1);
    colour = vec4(8 * at, gl_TessLevelInner[0], controls[2].weight);
}
