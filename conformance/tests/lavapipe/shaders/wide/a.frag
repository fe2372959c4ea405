#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(location = 0) flat in dvec3 fine;
layout(location = 1, component = 2) flat in double extra;
layout(location = 2) flat in i64vec2 tags[2];
layout(location = 4) flat in dmat2x4 columns;
layout(location = 0) out vec4 low_digits;
layout(location = 1) out vec4 halves;
layout(location = 2) out vec4 column;
void main() {
    int own = int(gl_FragCoord.x) % 2;
    low_digits = vec4((dvec4(fine, extra / 2) - 1) * 1e9lf);
    halves = vec4(ivec2(tags[own] >> 32), ivec2(tags[own]));
    column = vec4(columns[own]);
}
