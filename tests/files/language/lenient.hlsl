// What DXC accepts and gives no meaning, or another than it seems to have.
// dxc: -T ps_6_0 -rootsig-define LAYOUT
#define TABLE(range) DescriptorTable(range)
#define LAYOUT TABLE(SRV(t0))
Buffer<float> values : register(t);
struct Named { float x; };

float main(uniform float scale : SCALE) : SV_Target {
    Named named = {scale};
    struct { float x; } anonymous = named;
    [unroll(1.5)] for (int i = 0; i < 2; i++) anonymous.x += values[i];
    return anonymous.x;
}
