// An interface only promises methods.
// dxc: -T cs_6_0
// lacks: ufferStore
#include "../literals/same.hlsli"

interface Source { uint next(); void take(uint x); };
class Counter : Source {
    uint at;
    uint next() { return ++at; }
    void take(uint x) { at = x; }
};

MAIN {
    Counter counter;
    counter.at = 1;
    SAME(counter.next(), 2);
    counter.take(7);
    SAME(counter.next(), 8);
}
