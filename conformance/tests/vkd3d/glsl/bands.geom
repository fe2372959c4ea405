#version 450
layout(lines) in;
layout(triangle_strip, max_vertices = 16) out;
layout(binding = 0) uniform Constants { vec4 counting[2]; };
layout(binding = 0) buffer Report { uint invocations; };
layout(location = 0) in End { vec2 values[2]; flat uint id; } ends[];
layout(location = 0) out float across;
layout(location = 1) flat out uvec2 tags;

void draw_band(uint band, uint end) {
    for (uint strip = 0; strip < counting[0].z; strip++) {
        for (uint corner = 0; corner < 4; corner++) {
            vec2 place = vec2(4 * strip + 3 * (corner & 1), 2 * (band + (corner >> 1)));
            gl_Position = vec4(place.x / 4 - 1, 1 - place.y / 4, 0, 1);
            gl_ClipDistance[0] = place.x - 1;
            across = place.x;
            tags = uvec2(ends[end].id, ends[1].values[strip].y);
            EmitVertex();
        }
        EndPrimitive();
    }
}

void main() {
    atomicAdd(invocations, 1);
    for (uint end = 0; end < counting[0].z; end++) draw_band(2 * gl_PrimitiveIDIn + end, end);
}
