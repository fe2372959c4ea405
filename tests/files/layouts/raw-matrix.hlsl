// A matrix that is no member is read row by row.
// dxc: -T cs_6_0
RWStructuredBuffer<float> o;
ByteAddressBuffer b;
[numthreads(1, 1, 1)] void main() { o[0] = b.Load<float4x4>(0)._m01; }
