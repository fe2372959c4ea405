// The first component fills those that the type lacks, which shows in a texture of a wider format.
// dxc: -T cs_6_0
// has: float 1\.0+e\+00, float 2\.0+e\+00, float 1\.0+e\+00, float 1\.0+e\+00, i8 15
RWTexture2D<float2> image;
[numthreads(1, 1, 1)] void main() { image[uint2(0, 0)] = float2(1, 2); }
