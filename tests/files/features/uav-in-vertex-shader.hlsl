// A UAV outside pixel and compute shaders is a feature.
// dxc: -T vs_6_0
// has: every-stage
RWBuffer<uint> o;
void main() { o[0] = 1; }
