#version 450
layout(location = 0) out vec2 place;
layout(location = 1) out float weights[2];
layout(location = 3) flat out uint id;

void main() {
    id = gl_VertexIndex;
    place = vec2(id & 1, id >> 1 & 1);
    weights = float[](id, 10 * id);
}
