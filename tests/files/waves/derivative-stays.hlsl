// A derivative before a branch stays there, where every lane of the quad runs.
// dxc: -T ps_6_0
// has: (?s); DerivCoarseX.*br i1
float main(float a : A) : SV_Target { float slope = ddx(a); [branch] if (a > 0) return slope; return 0; }
