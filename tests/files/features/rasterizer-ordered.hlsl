// Rasterizer-ordered views are a feature.
// dxc: -T ps_6_0
// has: rasterizer-ordered-views
RasterizerOrderedBuffer<uint> o;
void main() { o[0] = 1; }
