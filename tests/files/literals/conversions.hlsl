// dxc: -T cs_6_2 -enable-16bit-types
// lacks: [bB]ufferStore
// dxc: -T cs_6_0
// lacks: [bB]ufferStore
#include "same.hlsli"

struct Mixed { double d; uint64_t u; float f; uint i; };

MAIN {
    Mixed listed = { 0.1, 0x100000001, 4294967295, 16777217.0 };
    SAME(listed.d, 0.1L);
    SAME(listed.u, 0x100000001ull);
    SAME(listed.f, 4294967296.0f);
    SAME(listed.i, 16777217u);

    Mixed filled = (Mixed)0x100000001;
    SAME(filled.d, 4294967297.0L);
    SAME(filled.u, 0x100000001ull);

    // Just above a tie, and on it.
    SAME((float)(min16float)1.00048829, 1.0009765625f);
    SAME((float)(min16float)1.00048828125, 1.0f);
    double late = 1.0004882812500002L;
    SAME((float)(min16float)late, 1.0009765625f);
}
