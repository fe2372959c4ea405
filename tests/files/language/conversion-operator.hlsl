// As in DXC, a cast takes a struct's first number and ignores its conversion operator.
// dxc: -T cs_6_0
// lacks: ufferStore
#include "../literals/same.hlsli"

struct Doubled { int x; operator float() { return 2 * x; } };

MAIN {
    Doubled doubled = {3};
    SAME((float)doubled, 3);
}
