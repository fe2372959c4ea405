// A comparison has 32 bits, whatever the texture holds.
// dxc: -T ps_6_2 -enable-16bit-types
// has: sampleCmpLevelZero\.f32
// lacks: fptrunc
Texture2D<half4> shadows;
SamplerComparisonState nearer;
float main(float3 at : AT) : SV_Target { return shadows.SampleCmpLevelZero(nearer, at.xy, at.z); }
