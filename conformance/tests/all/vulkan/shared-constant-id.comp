// dxc: -T cs_6_0 --override width=4
// A name stands for its id, and a later default does not undo the override.
#version 450
layout(local_size_x_id = 3) in;
layout(local_size_x = 2) in;
layout(constant_id = 3) const uint width = 2;
layout(std430, binding = 0) buffer Result { uint result[]; };
void main() {
    result[gl_LocalInvocationIndex] = 10 * width + gl_LocalInvocationIndex;
}
