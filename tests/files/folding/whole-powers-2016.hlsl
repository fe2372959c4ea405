// HLSL 2016 multiplies out a whole power, also where a vector repeats it.
// dxc: -T ps_6_0 -HV 2016
// lacks: ; Log
float2 main(float2 base : BASE) : SV_Target { return pow(base, float2(3.0, 3.0)); }
