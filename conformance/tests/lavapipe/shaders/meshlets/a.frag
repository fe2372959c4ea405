#version 460
#extension GL_EXT_mesh_shader : require
layout(location = 0) in Vertex { vec3 tint; vec2 uvs[2]; } vertex;
layout(location = 3) perprimitiveEXT in vec2 facet;
layout(location = 0) out vec4 colour;
layout(location = 1) out vec4 coordinates;
layout(location = 2) out vec4 numbers;
void main() {
    colour = vec4(vertex.tint, gl_FrontFacing);
    coordinates = vec4(vertex.uvs[0], vertex.uvs[1]);
    numbers = vec4(facet, gl_PrimitiveID, 0);
}
