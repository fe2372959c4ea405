// Loading several components of a typed UAV is a feature.
// dxc: -T cs_6_0
// has: typed-uav-load-formats
RWTexture2D<float2> t;
[numthreads(1, 1, 1)] void main() { t[uint2(0, 0)] = t[uint2(1, 1)]; }
