#version 450
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
layout(binding = 0) buffer Report { uint invocations; };
layout(location = 0) in vec4 corner_colour[];
layout(location = 0) out vec4 colour;

void main() {
    atomicAdd(invocations, 1);
    for (int i = 0; i < gl_in.length(); i++) {
        gl_Position = gl_in[i].gl_Position;
        colour = corner_colour[i];
        EmitVertex();
    }
}
