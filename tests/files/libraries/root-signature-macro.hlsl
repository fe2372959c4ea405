// A root signature from the command line passes over ray-tracing shaders.
// dxc: -T lib_6_5 -rootsig-define LAYOUT
#define LAYOUT "UAV(u0)"
RWByteAddressBuffer marks : register(u0);
[shader("raygeneration")] void Start() { marks.Store(0, 1); }
