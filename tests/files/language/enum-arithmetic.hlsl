// As in DXC, operators keep an enum's type, and one without negative values is then unsigned.
// dxc: -T cs_6_0
// lacks: ufferStore
#include "../literals/same.hlsli"

enum Flags { A = 1, B = 2 };
enum Signed { Minus = -1, Plus = 1 };
int kind(Flags) { return 1; }
int kind(int) { return 2; }

MAIN {
    Flags flags = A | B;
    flags &= ~A;
    SAME(flags, B);
    SAME(int3(kind(flags | A), kind(~flags), kind(flags | 1)), int3(1, 1, 2));
    SAME((float)(A - flags), 4294967296.0);
    SAME(A - flags < A, false);
    SAME(A - flags < 0, true);
    SAME((float)(Minus - Plus), -2);
}
