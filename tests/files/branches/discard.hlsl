// `clip` is a discard under a condition, with no branch.
// dxc: -T ps_6_0
// has: discard\(i32 82, i1 %
float main(float a : A) : SV_Target { clip(a); return a; }
