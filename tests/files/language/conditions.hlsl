// A condition may declare a variable, which lasts until its statement ends.
// dxc: -T cs_6_0
// lacks: ufferStore
#include "../literals/same.hlsli"

MAIN {
    uint q = 100, sum = 0, left = 3;
    if (uint q = 0) sum += 50;
    else if (float r = q + 2) sum += r;
    SAME(sum, 2);
    [unroll] while (uint q = left--) sum += q;
    SAME(sum, 8);
    [unroll] for (uint i = 0; const uint q = 3 - i; i += q > 0) sum += 10 * q;
    SAME(sum, 68);
    switch (int q = sum - 66) {
    case 2: sum = q;
    }
    if (uint(sum)) sum += q;
    SAME(sum, 102);
}
