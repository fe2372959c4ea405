// compile: vs_6_0 -E vs
// compile: vs_6_2 -E vs -Zpr -enable-16bit-types
// compile: ps_6_0 -E ps
// compile: ps_6_2 -E ps -Zpr -enable-16bit-types
struct Pair { float2 first; float second; };
struct Base { float2 uv : TEXCOORD; };
struct Between : Base {
    float4 position : SV_Position;
    float fog : FOG;
    nointerpolation float flat : FLAT;
    uint id : ID;
    centroid half3 tint : COLOR1;
    float2 pairs[2] : TEXCOORD3;
    float3x2 frame : FRAME;
    noperspective Pair pair : PAIR;
    float2 clip : SV_ClipDistance;
    min16float small : SMALL;
};

Between vs(float3 position : POSITION, float4x3 world : WORLD, uint id : SV_VertexID, out float extra : EXTRA) {
    extra = id;
    return (Between)mul(float4(position, 1), world).y;
}

float4 ps(Between it, bool front : SV_IsFrontFace, out float depth : SV_Depth, out uint2 more[2] : SV_Target2) : SV_Target {
    depth = it.frame[2][1] + it.pair.second;
    more[0] = it.id;
    more[1] = front;
    return it.pairs[1].y + it.tint.z + it.uv.x;
}
