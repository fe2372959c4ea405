#version 450
layout(isolines) in;
layout(location = 0) out vec3 place;
void main() {
    place = gl_TessCoord;
    gl_Position = mix(gl_in[0].gl_Position, gl_in[1].gl_Position, place.x) + vec4(0, place.y * cos(5 * place.x), 0, 0);
}
