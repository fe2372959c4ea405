#version 450
layout(quads, equal_spacing, cw) in;
layout(location = 0) in vec2 place[];
layout(location = 1) in float weight[];
layout(location = 2) patch in float sums[2];
layout(location = 4) patch in uint id;
layout(location = 0) out vec4 colour;

void main() {
    vec2 at = mix(mix(place[0], place[1], gl_TessCoord.x), mix(place[2], place[3], gl_TessCoord.x), gl_TessCoord.y);
    gl_Position = vec4(2 * at.x - 1, 1 - 2 * at.y, 0, 1);
    colour = vec4(8 * at, 1000 * sums[0] + sums[1] + gl_TessLevelOuter[1] / 4, weight[id - 2]);
}
