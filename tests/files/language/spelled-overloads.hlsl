// Overloads tell apart types that are stored alike.
// dxc: -T cs_6_2
// lacks: ufferStore
// dxc: -T cs_6_2 -enable-16bit-types
// lacks: ufferStore
#include "../literals/same.hlsli"

int kind(min10float) { return 10; }
int kind(min16float) { return 16; }
int kind(half) { return 1; }
int kind(min12int) { return 12; }
int kind(min16int) { return -16; }

MAIN {
    min10float ten = 1;
    min16float sixteen = 2;
    min12int twelve = 3;
    SAME(int3(kind(ten), kind(sixteen), kind((half)ten)), int3(10, 16, 1));
    SAME(int3(kind(ten * 2.0), kind(ten + sixteen), kind(abs(ten))), int3(10, 16, 10));
    SAME(int2(kind((min10float)sixteen), kind(ten + (min16float)1)), int2(10, 16));
    SAME(int2(kind(twelve >> 1), kind((min16int)twelve)), int2(12, -16));
}
