#version 450
layout(vertices = 4) out;
layout(binding = 0) uniform Constants { vec4 counting[2]; };
layout(location = 0) in vec2 corner_place[];
layout(location = 1) in float corner_weights[][2];
layout(location = 3) in uint corner_id[];
layout(location = 0) out vec2 place[];
layout(location = 1) out float weight[];
layout(location = 2) patch out float sums[2];
layout(location = 4) patch out uint id;

void main() {
    place[gl_InvocationID] = corner_place[gl_InvocationID];
    weight[gl_InvocationID] = corner_weights[3 - gl_InvocationID][0] + 100 * gl_InvocationID;
    barrier();
    // Each invocation writes a part of the patch, and the last reads what the others made.
    gl_TessLevelOuter[gl_InvocationID] = counting[0].z;
    if (gl_InvocationID < 2) gl_TessLevelInner[gl_InvocationID] = counting[0].z;
    if (gl_InvocationID < 3) return;
    sums = float[](0, 0);
    for (int i = 0; i < 4; i++) {
        sums[0] += corner_weights[i][1];
        sums[1] += weight[i];
    }
    id = gl_PrimitiveID + corner_id[3];
}
