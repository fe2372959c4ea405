// Bit fields without a name pad, and the members of an anonymous struct are those of the one around it.
// dxc: -T cs_6_0
// lacks: ufferStore
#include "../literals/same.hlsli"

struct Padded { uint x : 4; uint : 4; uint y : 4; uint : 20; };
struct Split { uint x : 4; uint : 0; uint y : 4; };
struct Outer { int first; struct { int x; float y; }; int last; };

MAIN {
    Padded padded = (Padded)0;
    padded.x = 1;
    padded.y = 2;
    SAME((uint)padded, 0x201);
    SAME(sizeof(Padded), 4);
    SAME(sizeof(Split), 8);
    Padded listed = {1, 2, 3, 4};
    SAME(listed.y, 2);
    Outer outer = {1, 2, 3, 4};
    SAME(outer.x + outer.y, 5);
    SAME(outer.last, 4);
}
