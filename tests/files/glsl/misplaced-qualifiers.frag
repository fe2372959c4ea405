// dxc: -T ps_6_0
// has: @dx.op.storeOutput
#version 450
layout(binding = 1) buffer;
layout(local_size_x = 4) in;
layout(triangles) in;
layout(push_constant, binding = 2) uniform Pushed { layout(std430) float scale; flat float bias; };
layout(binding = 0, offset = 16) uniform Tint { vec4 tint; };
layout(binding = 1, rgba8) writeonly uniform uimage2D counts;
layout(location = 0, std140) in vec4 colour;
layout(location = 0) flat out vec4 target;
layout(location = 1) float sum;
struct Light { nonuniformEXT int index; };
void clear(const out float x) { x = 0; }
void main() {
    [[unroll]] if (scale > 0) clear(sum);
    target = colour * tint;
}
