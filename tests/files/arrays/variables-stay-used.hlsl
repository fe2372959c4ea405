// An array of several variables is not read through, since reflection would call only the first one used.
// dxc: -T ps_6_0
// has: CBufferLoadLegacy[\s\S]*CBufferLoadLegacy
cbuffer Colours { float4 red, green, blue; };
float main(uint i : I) : SV_Target { float4 all[3] = { red, green, blue }; return all[i].x; }
