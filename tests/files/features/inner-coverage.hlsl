// Inner coverage is a feature.
// dxc: -T ps_6_0
// has: inner-coverage
uint main(uint inner : SV_InnerCoverage) : SV_Target { return inner; }
