// Only the member that is used is loaded.
// dxc: -T cs_6_2
// lacks: (?s); RawBufferLoad.*; RawBufferLoad
RWBuffer<float> f;
struct Particle { float4 position; float3 velocity; float age; };
StructuredBuffer<Particle> particles;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { Particle p = particles[i]; f[0] = p.age; }
