// dxc: -T cs_6_2 -enable-16bit-types
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer Results { int results[8]; };
void main() {
    uint8_t byte = uint8_t(results[0]);
    int8_t count = bitCount(byte);
    results = int[](
        int(bitfieldReverse(byte)), int(bitfieldReverse(i8vec2(1, byte)).y), int(count), int(sign(u8vec3(0, 0, byte)).z),
        int(sign(uint16_t(byte - byte))), int(bitfieldExtract(byte, int8_t(5), int8_t(3))), bitfieldExtract(byte, 5, 3),
        int(halfBitsToUint16(uint16BitsToHalf(uint16_t(byte) << 7) * float16_t(2))));
}
