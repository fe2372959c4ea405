// compile: ps_6_0
// compile: ps_6_0 -Zpr
// compile: ps_6_6 -enable-16bit-types
struct Light { float3 towards; float2 cone; };
struct Rig { float gain; Light lights[2]; bool is_on; };

cbuffer Straddling { float2 a; float3 b; float c; float d[3]; float e; double f; uint64_t2 g; half h; half3 i; }
cbuffer Matrices { float j; float2x3 k; float l; row_major float2x3 m; float n; float3x1 o; float1x3 p; column_major float3x2 q[2]; }
cbuffer Structs { float r; Rig rig; float s; Light light; float t; }
cbuffer Stated : register(b1) { float u : packoffset(c2.y); float2 v : packoffset(c0.z); float4x4 w : packoffset(c4); }
#pragma pack_matrix(row_major)
float3x4 by_pragma;
float loose, unread[2];
float4 placed : register(c9);
ConstantBuffer<Rig> rigs[3];

float4 main() : SV_Target {
    return b.y + d[2] + i.z + k[1][2] + m[1][0] + o[2][0] + q[1][2][1] + rig.lights[1].cone.y + t + u + w[3][1]
        + by_pragma[2][3] + loose + placed + rigs[2].is_on;
}
