// A computed index into a copy reads the buffer that the copy was made of.
// dxc: -T ps_6_0 -E constants
// lacks: alloca
// dxc: -T ps_6_2 -E nested
// lacks: alloca
// dxc: -T ps_6_0 -E packed
// lacks: alloca
struct Palette { float2 colours[6]; };
struct Context { float gain; Palette palette; };
struct Patch { uint id; float2 grid[2][3]; };
ConstantBuffer<Palette> palette;
StructuredBuffer<Patch> patches;
cbuffer Words { uint4 rows[2]; };

Context context(float gain) { Context c; c.gain = gain; c.palette = palette; return c; }

float2 constants(uint i : I) : SV_Target { Context c = context(2); return c.palette.colours[i] * c.gain; }
float2 nested(uint3 i : I) : SV_Target { Patch p = patches[i.z]; p.id = 0; return p.grid[i.x][i.y]; }
uint packed(uint i : I) : SV_Target { uint words[8] = (uint[8])rows; return words[i]; }
