// A hexadecimal float is rounded once.
// dxc: -T cs_6_0
// lacks: ufferStore
#include "../literals/same.hlsli"

MAIN {
    SAME(0x1p-8f, 1.0 / 256);
    SAME(0x1.8p1, 3.0);
    SAME(0x.8P+0h, 0.5);
    SAME(0x1.0p-4f.xx, 0.0625);
    SAME(asuint(0x1.000001p0f), 0x3f800000);
    SAME(asuint(0x1.000003p0f), 0x3f800002);
    SAME(asuint(0x1.00000100000000000000001p0f), 0x3f800001);
    SAME(asuint(0x1p-149f), 1);
    SAME(asuint(0x1p-150f), 0);
    SAME(asuint(0x1p200f), 0x7f800000);
}
