#version 450
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) in vec2 wave[];
layout(location = 2) in float height[];
layout(location = 0) out vec3 colour;
void main() {
    for (int corner = 0; corner < gl_in.length(); corner++) {
        gl_Position = gl_in[corner].gl_Position;
        colour = vec3(wave[corner], height[corner] + wave[2 - corner].x);
        EmitVertex();
    }
}
