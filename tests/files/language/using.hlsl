// `using` names what a namespace or a base declares, any number of times.
// dxc: -T cs_6_0
// lacks: ufferStore
#include "../literals/same.hlsli"

namespace N {
    static int count = 2;
    int next(int x) { return x + 1; }
    template <typename T> struct Box { T held; T peek() { return held; } };
}
using N::count;
using N::count;
using N::next;
using N::next;
using N::Box;
using N::Box;

template <typename T> struct Doubler : Box<T> {
    using Box<T>::peek;
    using Box<T>::held;
    T twice() { return peek() + held; }
};

struct Base { int f(int) { return 1; } int g(int) { return 2; } int h(int) { return 3; } };
struct Derived : Base {
    int h(int) { return 6; }
    using Base::f;
    using Base::g;
    using Base::h;
    int f(float) { return 4; }
    int g(int) { return 5; }
};

MAIN {
    SAME(next(count), 3);
    Doubler<int> doubler;
    doubler.held = 4;
    SAME(doubler.twice(), 8);
    SAME(doubler.Box<int>::held, 4);
    Derived d;
    SAME(int4(d.f(count), d.f(1.0f), d.g(1), d.h(1)), int4(1, 4, 5, 6));
}
