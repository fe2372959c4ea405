#version 450
layout(location = 0) out End { vec2 values[2]; flat uint id; } end;

void main() {
    end.values = vec2[](vec2(0, gl_VertexIndex), vec2(0, 10 * gl_VertexIndex));
    end.id = gl_VertexIndex;
}
