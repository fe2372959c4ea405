// A switch on 64 bits tells apart labels that share their lower half.
// dxc: -T cs_6_0
// lacks: ufferStore
#include "../literals/same.hlsli"

uint pick(uint64_t x) {
    uint result = 0;
    switch (x++) {
    case 1: return 1;
    case 0x100000001ull: result = 20;
    default: result += 3; break;
    case 0: result = 4;
    }
    return result + 100 * (uint)x;
}

MAIN {
    SAME(uint4(pick(1), pick(0x100000001ull), pick(2), pick(0)), uint4(1, 223, 303, 104));
}
