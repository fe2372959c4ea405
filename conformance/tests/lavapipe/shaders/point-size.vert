#version 450
layout(location = 0) in vec4 place;
layout(location = 0) out float radius;
void main() {
    gl_Position = vec4(2 * place.xy - 1, 0.5, 1);
    gl_PointSize = 4 + place.z;
    gl_PointSize *= 2;
    radius = gl_PointSize / 2;
}
