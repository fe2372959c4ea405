// The test that ends a loop decides its result.
// dxc: -T ps_6_0
// lacks: fast
float main(float4 a : A) : SV_Target {
    float sum = 0;
    for (float t = 0; t < a.x; t += a.y) sum += a.z;
    precise float r = sum;
    return r;
}
