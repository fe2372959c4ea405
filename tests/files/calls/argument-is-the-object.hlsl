// As in DXC, a struct or array that is passed to its own method changes with the object, unless the method assigns it.
// dxc: -T cs_6_0
// lacks: bufferStore
#include "../literals/same.hlsli"

struct S {
    uint x;
    uint next() { return ++x; }
    uint reads(S other) { x++; return other.x; }
    uint assigns(S other) { x++; other.x *= 10; return other.x; }
};

MAIN {
    S a = {1}, b = {1}, c = {1}, d = {1};
    SAME(a.reads(a), 2);
    SAME(b.assigns(b), 10);
    (a.x, c).next();
    SAME(c.x, 2);
    (d = c).next();
    SAME(d.x, 2);
}
