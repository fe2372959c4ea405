// `-denorm` and `-pack-optimized` reach the output.
// dxc: -T vs_6_2 -denorm ftz -pack-optimized
// has: "fp32-denorm-mode"="ftz"
void main(float x : X, out float2 a : A, out float3 b : B, out float c : C, out float2 d : D) {
    a = d = x;
    b = c = x * x;
}
