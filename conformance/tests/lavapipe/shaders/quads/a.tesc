// Control points before a barrier, and the patch from all of them after it.
#version 450
layout(vertices = 4) out;
layout(binding = 0) uniform Detail { vec4 outer; vec2 inner; };
layout(location = 0) in vec3 colour[];
layout(location = 0) out Point { vec3 colour; vec2 weights[2]; } points[];
layout(location = 3) patch out vec4 centre;
layout(location = 4) patch out int tags[2];
void main() {
    int own = gl_InvocationID;
    gl_out[gl_InvocationID].gl_Position = gl_in[(own + 2) % gl_PatchVerticesIn].gl_Position;
    points[gl_InvocationID].colour = colour[own + 1];
    points[gl_InvocationID].weights[own % 2] = colour[0].xy;
    points[gl_InvocationID].weights[1 - own % 2] = points[own].colour.zx;
    barrier();
    gl_TessLevelOuter[own] = 1 + 5 * abs(outer[own]);
    if (own < 2) {
        gl_TessLevelInner[own] = 2 + 3 * abs(inner[own]);
        tags[own] = gl_PrimitiveID + 10 * own;
    }
    if (own == 3) centre = (gl_out[0].gl_Position + gl_out[2].gl_Position) / 2 + points[1].weights[0].xyxy;
}
