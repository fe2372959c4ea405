// A whole matrix is one load to the legaliser. An index that steps over its rows in the buffer still loads just one.
// dxc: -T ps_6_0 -E across
// lacks: select
// An index within a row is a choice between what that has loaded.
// dxc: -T ps_6_0 -E within
// has: select
cbuffer View { float4 lead; row_major float4x4 by_rows; column_major float4x4 by_columns; uint i; };
float2 across() : SV_Target {
    float4x4 a = by_rows, b = by_columns;
    return float2(a[i].y, b[2][i]);
}
float within() : SV_Target {
    float4x4 b = by_columns;
    return b[i].y;
}
