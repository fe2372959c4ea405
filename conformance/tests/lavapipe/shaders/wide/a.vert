// Numbers of 64 bits, which share locations and run over into the next.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(location = 0) in vec4 place;
layout(location = 1) in vec4 seed;
layout(location = 0) flat out dvec3 fine;
layout(location = 1, component = 2) flat out double extra;
layout(location = 2) flat out i64vec2 tags[2];
layout(location = 4) flat out dmat2x4 columns;
void main() {
    gl_Position = vec4(2 * place.xy - 0.5, abs(place.z) / 2, 1);
    fine = 1 + dvec3(seed.xyz) / 1e9lf;
    fine[gl_VertexIndex % 3] += 1e-9lf;
    extra = fine.y * 2;
    tags[gl_VertexIndex % 2] = i64vec2(-3l << 40, gl_VertexIndex);
    tags[1 - gl_VertexIndex % 2] = i64vec2(5, 7l << 33);
    columns = dmat2x4(seed, place);
}
