// A uniform block that ends inside a word.
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer Result { int result; };
layout(binding = 1) uniform Bytes { uint8_t low; int8_t high; };
void main() { result = 1000 * int(low) + int(high); }
