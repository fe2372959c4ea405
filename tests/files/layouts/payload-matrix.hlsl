// A payload holds a matrix in its own orientation.
// dxc: -T lib_6_3
// has: float 1\.100000e\+01, float 2\.100000e\+01
// has: float 1\.000000e\+00, float 2\.000000e\+00
struct P { float2x2 by_column; row_major float2x2 by_row; };
[shader("miss")] void miss(inout P p) { p.by_column = float2x2(11, 12, 21, 22); p.by_row = float2x2(1, 2, 3, 4); }
