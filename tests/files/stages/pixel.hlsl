// Interpolation modes, early depth and several targets.
// dxc: -T ps_6_0
// has: i64 8\b
[earlydepthstencil]
void main(centroid float a : A, noperspective sample float b : B, uint c : C, out float first : SV_Target0, out uint third : SV_Target2) {
    first = a + b;
    third = c;
}
