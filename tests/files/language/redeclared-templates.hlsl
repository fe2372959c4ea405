// Two declarations are of one template if their types agree, however those are spelled.
// dxc: -T cs_6_0
// lacks: ufferStore
#include "../literals/same.hlsli"

typedef float3 Colour;
template <typename T> float red(T, Colour);
template <typename U> float red(const U, vector<float, 3> colour) { return colour.r; }

template <typename T, typename Result = int> Result rounded(T x, T step = 1);
float calledEarly() { return rounded(2.5f); }
template <typename T, typename Result> Result rounded(T x, T step) { return x + step; }

template <typename T> int which(T, int);
template <typename T> int which(T, T) { return 2; }
template <typename T> int which(T, int) { return 1; }

// A default that no call needs may be wrong for the instance.
template <typename T> T zero() { return T::zero; }
template <typename T> T plus(T x = zero<T>(), vector<int, 2> more = vector<int, 2>(1, 2)) { return x + more.y; }

MAIN {
    SAME(red(1, float3(4, 5, 6)), 4);
    SAME(calledEarly(), 3);
    SAME(int2(which(1.0f, 1), which(1.0f, 1.0f)), int2(1, 2));
    SAME(plus(1.5f), 3.5);
}
