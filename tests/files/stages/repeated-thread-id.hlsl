// Only a compute shader may take a system value twice.
// dxc: -T cs_6_0
RWByteAddressBuffer result;
[numthreads(8, 8, 1)] void main(uint a : SV_DispatchThreadID, uint2 b : SV_DispatchThreadID) { result.Store(4 * a, b.y); }
