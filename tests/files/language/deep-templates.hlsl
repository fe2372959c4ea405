// Instances may need each other far more deeply than anything else may nest.
// dxc: -T cs_6_0
// lacks: ufferStore
#include "../literals/same.hlsli"

template <uint N> struct Sum {
    uint unused;
    static const uint value = N + Sum<N - 1>::value;
    static uint twice() { return 2 * value; }
};
template <> struct Sum<0> { static const uint value = 0; };

template <uint N> struct Fibonacci { enum { value = (Fibonacci<N - 1>::value + Fibonacci<N - 2>::value) % 1000 }; };
template <> struct Fibonacci<1> { enum { value = 1 }; };
template <> struct Fibonacci<0> { enum { value = 0 }; };

MAIN {
    SAME(uint3(Sum<200>::value, Sum<150>::twice(), sizeof(Sum<190>)), uint3(20100, 22650, 4));
    SAME((uint)Fibonacci<100>::value, 75);
}
