// compile: cs_6_0
// compile: cs_6_6 -HV 202x
#include "check.hlsli"

template <typename T> T twice(T x) { return x + x; }
template <> bool twice<bool>(bool x) { return !x; }
template <typename T, int N> T sum(vector<T, N> v) { T total = 0; for (int i = 0; i < N; i++) total += v[i]; return total; }
template <int N> struct Factorial { static const int value = N * Factorial<N - 1>::value; };
template <> struct Factorial<0> { static const int value = 1; };
template <typename T, uint N = 4> struct Stack {
    T items[N];
    uint size;
    void push(T item) { items[size++] = item; }
    T operator[](uint depth) { return items[size - 1 - depth]; }
};

struct Complex {
    float re, im;
    Complex operator+(Complex other) { Complex c = { re + other.re, im + other.im }; return c; }
    bool operator<(float limit) { return re * re + im * im < limit * limit; }
    float operator()(float weight) { return re + weight * im; }
};

struct Base { int id; int name() { return id; } static int fixed() { return 9; } };
struct Derived : Base { int extra; int name() { return Base::name() + extra; } };
int number(Base base) { return base.id; }

struct Packed { uint low : 4; int middle : 6; uint high : 22; uint next : 3; };

MAIN {
    SAME(twice(f(2)), 4);
    SAME(twice(n(1) > 0), false);
    SAME(sum(int3(n(1), 2, 3)), 6);
    SAME(Factorial<5>::value, 120);
    Stack<float2> stack = (Stack<float2>)0;
    stack.push(f(1));
    stack.push(float2(2, 3));
    SAME(stack[n(1)] + stack[0], float2(3, 4));

    Complex c = { f(1), f(2) };
    SAME(twice(c)(10), 42);
    SAME(c < 3, true);

    Derived derived = { n(1), n(2) };
    derived.id += number((Base)derived) + 2;
    SAME(derived.name(), 6);
    SAME(((Base)derived).name() + Derived::fixed(), 13);

    Packed packed = (Packed)0;
    packed.low = n(19);
    packed.middle = -n(3);
    packed.high = 1;
    packed.next += n(9);
    SAME(int4(packed.low, packed.middle, packed.high, packed.next), int4(3, -3, 1, 1));
    memory.Store<Packed>(0, packed);
    SAME(memory.Load2(0), uint2(0x7d3, 1));
}
