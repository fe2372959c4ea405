// The payload lies in groupshared memory, and its size is in the metadata.
// dxc: -T as_6_5
// has: ; DispatchMesh
struct Payload { uint2 range; };
groupshared Payload payload;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { payload.range = i; DispatchMesh(i, 1, 1, payload); }
