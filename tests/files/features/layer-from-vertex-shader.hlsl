// Choosing the layer before the geometry stage is a feature.
// dxc: -T vs_6_0
// has: array-index-before-rasterizer
uint main(uint i : SV_InstanceID) : SV_RenderTargetArrayIndex { return i; }
