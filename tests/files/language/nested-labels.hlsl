// A label inside an `if` or a loop is jumped to, past the conditions around it.
// dxc: -T cs_6_0
// lacks: ufferStore
#include "../literals/same.hlsli"

uint branches(uint n, bool c) {
    uint trail = 0;
    switch (n) {
        uint digit;
    case 1:
        trail = 1;
        if (c) {
            digit = 2;
            trail = trail * 10 + digit;
    case 3:
            trail = trail * 10 + 3;
        } else {
            trail = trail * 10 + 4;
    default:
            trail = trail * 10 + 5;
            break;
        }
    case 6:
        trail = trail * 10 + 6;
    }
    return trail;
}

uint first(uint n) {
    switch (n) {
        if (false) {
        case 1: return 10;
        }
    default: return 20;
    }
}

uint copies(uint count) {
    uint done = 0;
    switch (count % 2) {
    case 0: [unroll] do { done++;
    case 1: done++; } while (done < count);
    }
    return done;
}

MAIN {
    SAME(uint4(branches(1, true), branches(1, false), branches(3, false), branches(9, true)), uint4(1236, 145, 36, 5));
    SAME(uint3(branches(6, true), first(1), first(2)), uint3(6, 10, 20));
    SAME(uint2(copies(4), copies(5)), uint2(4, 5));
}
