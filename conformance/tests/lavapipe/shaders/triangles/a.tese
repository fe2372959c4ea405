#version 450
layout(triangles, fractional_odd_spacing, ccw) in;
layout(location = 0) in mat2 frame[];
layout(location = 0) out vec2 wave;
layout(location = 1) out float unread;
layout(location = 2) out float height;
void main() {
    gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
    wave = frame[1] * sin(9 * gl_TessCoord.xz);
    unread = 5;
    height = gl_in[0].gl_ClipDistance[1];
}
