// A row of a nested array is stored and loaded whole, at its own place among the others.
// dxc: -T ps_6_0
// has: (?s)float 1.0+e\+00.*float 0.0+e\+00.*float 4.0+e\+00.*float 3.0+e\+00
float4 main() : SV_Target {
    float2 all[3][2] = (float2[3][2])0;
    float2 row[2] = { 1, 2, 3, 4 };
    all[1] = row;
    float2 copy[2] = all[1];
    return float4(copy[0].x, all[2][1].y, all[1][1].y, copy[1].x);
}
