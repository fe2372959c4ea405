// dxc: -T cs_6_2 -enable-16bit-types
// lacks: [bB]ufferStore
#include "same.hlsli"

MAIN {
    // An argument that has no say in the result's type takes the type of its spelling.
    SAME(firstbithigh(0x80000000), 31);
    SAME(firstbithigh(0x100000000), 32);
    SAME(countbits(-1), 32);
    SAME(countbits(0xFFFFFFFFFFFFFFFF), 64);
    SAME(sign(-(2 - 1)), -1);
    SAME(sign(1 - 2), 1);
    SAME(asuint16(1), 0x3C00);

    // The others stay literals, of 64 bits.
    SAME(clamp(7, 0, 0xFFFFFFFF), 7);
    SAME((float)abs(-3000000000), 3e9f);
    SAME((uint)reversebits(1), 0);
    SAME((double)radians(180.0), 3.141592653589793L);
    SAME((uint)lerp(0.0, 16777217.0, 1.0), 16777217);

    // A function of floats makes a `float` of an integer.
    SAME((double)sqrt(2), 1.41421356f);
    SAME((double)sqrt(2.0), 1.4142135623730951L);
}
