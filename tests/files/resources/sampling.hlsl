// Each way to sample has its own operation.
// dxc: -T ps_6_0
// has: (?s); Sample\n.*; SampleBias.*; SampleLevel.*; SampleGrad
Texture2D<float> t;
SamplerState s;
float main(float2 uv : A) : SV_Target {
    return t.Sample(s, uv, int2(1, -1)) + t.SampleBias(s, uv, 2) + t.SampleLevel(s, uv, 3) + t.SampleGrad(s, uv, 4, 5);
}
