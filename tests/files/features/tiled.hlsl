// Asking whether a texel is mapped is a feature.
// dxc: -T ps_6_0
// has: tiled-resources
Texture2D<float> t;
float main() : SV_Target { uint status; float x = t.Load(0, 0, status); return CheckAccessFullyMapped(status) ? x : 0; }
