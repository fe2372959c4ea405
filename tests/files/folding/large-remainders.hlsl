// A remainder is folded through a quotient of 64 signed bits. Past those, the dividend is left as it is.
// dxc: -T cs_6_0
// lacks: Store
#include "../literals/same.hlsli"
MAIN {
    float huge = 18446744073709551616.0, two = 2;
    SAME(-huge % two, 0);
    SAME(huge % two, huge);
    SAME(-huge % (two / 2), -huge);
}
