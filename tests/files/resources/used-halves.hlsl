// Two variables share a word of a texture buffer, and only the one that is read is used.
// dxc: -T ps_6_2 -enable-16bit-types
// has: "low", i32 3, i32 0, i32 7, i32 8}
// has: "high", i32 3, i32 2, i32 7, i32 8, i32 9, i1 true
tbuffer Halves { half low, high; };
float main() : SV_Target { return high; }
