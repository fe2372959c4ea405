// What a callee computes into a precise variable is precise.
// dxc: -T ps_6_0
// lacks: fast
void step_on(inout float r, float4 a) { r = r * a.y + a.z; }
float main(float4 a : A) : SV_Target { precise float s = a.x; step_on(s, a); return s; }
