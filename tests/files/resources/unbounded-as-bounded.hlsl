// An array of resources without a length passes for one with a length.
// dxc: -T ps_6_0
Texture2D<float> layers[];
float read(Texture2D<float> four[4], uint which) { return four[which][uint2(0, 0)]; }
float main(uint which : WHICH) : SV_Target { return read(layers, which); }
