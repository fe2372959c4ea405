// The zeros that folding leaves have DXC's signs.
// dxc: -T cs_6_0
// lacks: Store
#include "../literals/same.hlsli"
cbuffer Inputs { float any_number; };
static const uint SIGN = 0x80000000;
MAIN {
    float2 vector_of_zeros = 0;
    float2x2 matrix_of_zeros = 0;
    SAME(asuint(-vector_of_zeros), SIGN);
    SAME(asuint(-matrix_of_zeros), 0);
    SAME(asuint(any_number * -0.0), SIGN);
    SAME(asuint(any_number * 0.0), 0);
}
