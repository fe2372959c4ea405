// `snorm` and `unorm` show in the signature, and are flat unless they say otherwise. A template's argument loses them.
// dxc: -T ps_6_2
// has: !"A", i8 13, i8 0, ![0-9]+, i8 1,
// has: !"B", i8 14, i8 0, ![0-9]+, i8 1,
// has: !"C", i8 14, i8 0, ![0-9]+, i8 2,
// has: !"D", i8 9, i8 0, ![0-9]+, i8 2,
// has: !"SV_Target", i8 14,
// dxc: -T ps_6_2 -enable-16bit-types
// has: !"B", i8 12, i8 0, ![0-9]+, i8 1, i32 1, i8 2, i32 1, i8 0,
typedef unorm float2 Pair;
struct In { snorm float a : A; unorm half2 b : B; linear Pair c[2] : C; vector<snorm float, 2> d : D; };
unorm float main(In i) : SV_Target { return i.a + i.b.y + i.c[1].x + i.d.y; }
