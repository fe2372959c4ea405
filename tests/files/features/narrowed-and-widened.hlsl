// An integer that is narrowed only to be widened again requires no narrow type.
// dxc: -T ps_6_0
// lacks: minimum-precision
int2 main(int i : I) : SV_Target { return int2((min16int)i, (min16uint)i); }
