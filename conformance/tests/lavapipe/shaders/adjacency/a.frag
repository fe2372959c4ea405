#version 450
layout(location = 0) in vec2 uv;
layout(location = 0, component = 2) in float extra;
layout(location = 1) noperspective in vec2 flat_uv;
layout(location = 2) flat in int tag;
layout(location = 0) out vec4 coordinates;
layout(location = 1) out vec4 numbers;
void main() {
    coordinates = vec4(uv, flat_uv);
    numbers = vec4(extra, tag, gl_PrimitiveID, gl_ClipDistance[1]);
}
