// A string literal can be indexed or passed, as the macros that print from shaders do. A variable is in scope in its initialiser.
// dxc: -T cs_6_0
// lacks: ufferStore
#include "../literals/same.hlsli"

template <typename T> uint code(T letter) { return letter == " "[0] ? 1 : letter == 'b' ? 2 : 3; }
template <typename T, int N> int size(in const T text[N]) { return N - 1; }
template <typename T> uint last(T text) { uint n = 0; [unroll] while (text[n + 1] != ""[0]) n++; return code(text[n]); }

MAIN {
    uint codes = 0;
    [unroll] for (uint n = 0; "a " "b"[n] != "\0"[0]; n++) codes = codes * 10 + code("a b"[n]);
    SAME(codes, 312);
    static const uint four = size("a\n" "bc");
    SAME(four, 4);
    SAME(last("a b"), 2);
    uint2 twice = twice = 2 * codes;
    SAME(twice, 624);
}
