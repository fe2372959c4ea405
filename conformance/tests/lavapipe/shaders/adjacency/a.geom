// Instances, two strips, and distances that clip and cull.
#version 450
layout(triangles_adjacency, invocations = 2) in;
layout(triangle_strip, max_vertices = 8) out;
layout(location = 0) in Vertex { vec2 uv; float extras[2]; } vertices[];
layout(location = 0) out vec2 uv;
layout(location = 0, component = 2) out float extra;
layout(location = 1) noperspective out vec2 flat_uv;
layout(location = 2) flat out int tag;
void emit(int corner) {
    gl_Position = gl_in[corner].gl_Position;
    gl_ClipDistance[0] = 1;
    gl_ClipDistance[1] = vertices[corner].uv.x - 0.1;
    gl_CullDistance[0] = vertices[corner].uv.y - 0.5;
    gl_PrimitiveID = 3 * gl_PrimitiveIDIn + gl_InvocationID;
    uv = vertices[corner].uv;
    flat_uv = 2 * uv;
    extra = vertices[5 - corner].extras[gl_InvocationID];
    tag = corner;
    EmitVertex();
}
void main() {
    for (int corner = gl_InvocationID; corner < 4 + gl_InvocationID; corner++) emit(corner);
    EndPrimitive();
    if (vertices[0].extras[0] < 0.3) return;
    emit(5);
    emit(0);
    emit(3);
}
