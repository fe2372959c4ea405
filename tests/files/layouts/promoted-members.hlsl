// With native 16-bit types, a member that is spelled as minimum precision still starts at a multiple of four.
// dxc: -T cs_6_2 -enable-16bit-types
// has: "second", i32 3, i32 4,
// has: "fourth", i32 3, i32 12,
typedef vector<min16uint, 2> Pair;
struct Members { half first; min16float second; half2 third; Pair fourth; };
ConstantBuffer<Members> given;
RWBuffer<float> o;
[numthreads(1, 1, 1)] void main() { o[0] = given.second + given.fourth.y; }
