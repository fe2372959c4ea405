// A template's members may be defined outside it, before or after its instances are made.
// dxc: -T cs_6_0
// lacks: ufferStore
#include "../literals/same.hlsli"

namespace N {
    template <typename A, typename B> struct Pair {
        A first;
        struct Inner;
        A operator+(B other);
        int size(int bytes = sizeof(A));
        template <typename U> U as(U extra);
    };
}
static N::Pair<int, float> early = {1};

template <typename B, typename A> B N::Pair<B, A>::operator+(A other) { return first + other; }
template <typename A, typename B> int N::Pair<A, B>::size(int bytes) { return bytes; }
template <typename A, typename B> struct N::Pair<A, B>::Inner { B second; };
template <typename A, typename B> template <typename U> U N::Pair<A, B>::as(U extra) { return first + extra; }

template <typename T> struct Kind { int get(); };
template <typename T, int Length> struct Kind<vector<T, Length> > { int get(); };
template <> int Kind<bool>::get() { return 7; }
template <typename T, int Length> int Kind<vector<T, Length> >::get() { return Length; }
template <typename T> int Kind<T>::get() { return 9; }

struct Plain { template <typename U> U twice(U x); };
template <typename U> U Plain::twice(U x) { return 2 * x; }

MAIN {
    N::Pair<float2, int> late = {1, 2};
    SAME(early + 2.5f, 3);
    SAME(late + 3, float2(4, 5));
    SAME(late.size(), 8);
    SAME(early.as(0.5f), 1.5);
    SAME(sizeof(N::Pair<int, float3>::Inner), 12);
    Kind<int> scalar;
    Kind<float3> three;
    Kind<bool> special;
    SAME(int3(scalar.get(), three.get(), special.get()), int3(9, 3, 7));
    Plain plain;
    SAME(plain.twice(1.25f), 2.5);
}
