// Templates of variables, templates as arguments, deduction through an alias, and explicit instances.
// dxc: -T cs_6_0
// lacks: ufferStore
#include "../literals/same.hlsli"

template <typename T> static const T Pi = 3.5;
template <> static const int Pi<int> = 4;
template <typename T> static T total = 1;

template <typename T> struct Box { T held; };
template <template <typename> class Holder, typename T> struct Wrapper { Holder<T> inner; };
template <template <typename> class Holder, typename T> T unwrap(Holder<T> holder) { return holder.held; }
template struct Box<int>;
template <typename T = uint> struct Usual { T held; };

template <typename T> using Two = vector<T, 2>;
template <typename T> T second(Two<T> both) { return both.y; }
template float second<float>(float2);

MAIN {
    SAME(float3(Pi<float>, Pi<uint>, Pi<int>), float3(3.5, 3, 4));
    total<int>++;
    SAME(int2(total<int>, total<uint>), int2(2, 1));
    Wrapper<Box, int> wrapper = {5};
    SAME(unwrap(wrapper.inner), 5);
    Wrapper<Usual, float> usual = {1.5};
    Box<Usual> boxed = {1.5};
    SAME(usual.inner.held + boxed.held.held, 2.5);
    SAME(second(float2(1, 2)), 2);
}
