// DXC reads the second column 32 bytes after the first, which is outside the buffer.
// dxc: -T ps_6_0
// error: offset 40 ends past the 32 bytes
cbuffer Constants { double2x2 m; };
float4 main() : SV_Target { return m[1][1]; }
