// One precise value leaves the arithmetic that it does not depend on free to be simplified.
// dxc: -T ps_6_0
// has: fmul float %\d+, 0\.0
// lacks: fmul fast
float2 main(float x : X, float y : Y) : SV_Target {
    float product = x * 0.0;
    precise float kept = product + 1;
    return float2(kept, y * 0.0);
}
