// A block inside another gets its register first. Each element of an array in a block is a resource of its own.
// dxc: -T ps_6_0
// has: "Inner", i32 0, i32 0, i32 1
// has: "Outer", i32 0, i32 1, i32 1
// has: "layers.2", i32 0, i32 0, i32 1
// has: "smooth", i32 0, i32 5, i32 1
// dxc: -T ps_6_0 -flegacy-resource-reservation
// has: "Inner", i32 0, i32 1, i32 1
// has: "layers.2", i32 0, i32 2, i32 1
Texture2D unused[2] : register(t0);
cbuffer Unused : register(b0) { float4 never; };
cbuffer Outer { float2 at; cbuffer Inner { float gain; } Texture2D layers[4]; };
SamplerState smooth : register(t5);

float4 main() : SV_Target { return gain * layers[2].Sample(smooth, at); }
