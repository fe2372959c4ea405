// dxc: -T vs_6_0
// Arrays that differ only in the orientation of their matrices are read each in its own way.
row_major float2x2 byRows[2];
column_major float2x2 byColumns[2];

float corner(float2x2 all[2], uint i) { return all[i]._m01; }

float4 main(uint i : I) : SV_Position { return float4(corner(byRows, i), corner(byColumns, i), 0, 1); }
