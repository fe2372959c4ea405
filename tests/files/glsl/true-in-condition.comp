// To the preprocessor, `true` is a name that is no macro.
// dxc: -T cs_6_0
// has: bufferStore.*undef, i32 2,
#version 460
#define IS_ON true
layout(binding = 0) buffer Result { int result; };
void main() {
#if IS_ON
    result = 1;
#else
    result = 2;
#endif
}
