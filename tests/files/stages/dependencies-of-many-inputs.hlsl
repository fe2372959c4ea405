// Inputs are traced 64 scalars at a time. The first output needs scalars 1 and 64, and the second 63 and 70.
// dxc: -T ps_6_0
float2 main(float4 rows[18] : ROWS) : SV_Target {
    return float2(rows[0].y + rows[16].x, rows[15].w * rows[17].z);
}
