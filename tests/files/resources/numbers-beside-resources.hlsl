// A computed index reaches the numbers in uniform structs that also hold resources.
// dxc: -T ps_6_0
struct Layer { Texture2D<float> picture; float weight; };
Layer layers[2];
float main(uint which : WHICH) : SV_Target { return layers[which].weight * layers[1].picture[uint2(0, 0)]; }
