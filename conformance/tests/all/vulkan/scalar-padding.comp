// The last element of an array has no padding in the scalar layout.
#version 450
#extension GL_EXT_scalar_block_layout : require
#extension GL_ARB_gpu_shader_int64 : require
layout(local_size_x = 1) in;
struct Padded { uint64_t wide; uint narrow; };
layout(binding = 0, scalar) buffer Block { Padded pair[2]; uint after; };
void main() {
    pair[0].narrow = 1;
    pair[1].narrow = 2;
    after = 3;
}
