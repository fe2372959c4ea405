#version 450
layout(quads, fractional_even_spacing, cw) in;
layout(location = 0) in Point { vec3 colour; vec2 weights[2]; } points[];
layout(location = 3) patch in vec4 centre;
layout(location = 4) patch in int tags[2];
layout(location = 0) out vec4 colour;
layout(location = 1) out vec4 levels;
layout(location = 2) flat out ivec3 numbers;
void main() {
    vec2 uv = gl_TessCoord.xy;
    vec4 near = mix(gl_in[0].gl_Position, gl_in[1].gl_Position, uv.x);
    gl_Position = mix(near, mix(gl_in[3].gl_Position, gl_in[2].gl_Position, uv.x), uv.y);
    int corner = tags[0] % 4;
    colour = centre + vec4(points[corner].colour, points[3].weights[corner % 2].y) + sin(9 * gl_TessCoord.xyzx);
    levels = vec4(gl_TessLevelOuter[corner], gl_TessLevelOuter[1], gl_TessLevelInner[0], gl_TessLevelInner[1]);
    numbers = ivec3(tags[1], gl_PrimitiveID, gl_PatchVerticesIn);
}
