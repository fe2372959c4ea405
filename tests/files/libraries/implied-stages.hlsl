// As in DXC, an attribute that only one stage has makes a shader of a function, but `numthreads` does not.
// dxc: -T lib_6_3
// has: define void @shade
// lacks: define .*count
RWByteAddressBuffer result;
[earlydepthstencil] float4 shade() : SV_Target { return 1; }
[numthreads(1, 1, 1)] void count() { result.Store(0, 1); }
