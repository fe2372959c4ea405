// Helper lanes in waves are an attribute of the function.
// dxc: -T ps_6_7
// has: waveops-include-helper-lanes
[WaveOpsIncludeHelperLanes] float main(float a : A) : SV_Target { return QuadReadAcrossX(a) + QuadReadLaneAt(a, 3); }
