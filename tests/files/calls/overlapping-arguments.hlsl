// The first `inout` argument in a local variable is the variable itself. The others are copied back after the call.
// dxc: -T cs_6_0
// lacks: bufferStore
#include "../literals/same.hlsli"

void set(inout int first, inout int second) { second = 2; first = 1; }

MAIN {
    int both = 0;
    set(both, both);
    SAME(both, 2);
}
