// Each barrier shows all invocations what the others have written of the patch.
#version 450
layout(vertices = 3) out;
layout(location = 0) patch out float edges[3];
layout(location = 3) patch out float turned[3];
layout(location = 6) patch out float sums[3];
int corners = 3;
float edge(int corner) { return edges[corner % corners]; }
void main() {
    int own = gl_InvocationID;
    gl_out[gl_InvocationID].gl_Position = gl_in[own].gl_Position;
    barrier();
    edges[own] = 1;
    edges[own] += 2 * distance(gl_out[(own + 1) % 3].gl_Position, gl_out[(own + 2) % 3].gl_Position);
    float first = edge(own);
    barrier();
    turned[own] = edge(own + 1);
    gl_TessLevelOuter[own] = edge(own + 2);
    if (own == 0) gl_TessLevelInner[0] = (edge(0) + edge(1) + edge(2)) / 3;
    barrier();
    barrier();
    edges[own] += 1;
    sums[own] = first + 2 * turned[(own + 1) % 3];
    barrier();
}
