RasterizerOrderedTexture2D<float4> order : register(u1);

void vs(float3 place : POSITION, float2 weights[2] : WEIGHT1, uint vertex : SV_VertexID, uint instance : SV_InstanceID,
        out float2 uv : TEXCOORD, out float2 clipped : SV_ClipDistance, out float4 position : SV_Position,
        out uint tag : TAG, out float fog : FOG, out float3 cull : SV_CullDistance,
        out uint layer : SV_RenderTargetArrayIndex, out noperspective float bones[3] : BONE) {
    uv = clipped = weights[vertex & 1];
    position = float4(place, 1);
    tag = instance;
    cull = place;
    layer = vertex;
    bones[1] = place.z;
    fog = 0.5;
    if ((vertex & 1) == 1) fog = sqrt(place.z);
}

float4 views(float3 place : POSITION, uint view : SV_ViewID) : SV_Position {
    return float4(place, view);
}

void ps(float2 uv : TEXCOORD, bool front : SV_IsFrontFace, uint tag : TAG, centroid float4 screen : SV_Position,
        uint index : SV_SampleIndex, uint primitive : SV_PrimitiveID, uint covered : SV_Coverage,
        out uint2 second : SV_Target2, out float4 color : SV_Target, out float depth : SV_DepthLessEqual,
        out uint mask : SV_Coverage, out uint stencil : SV_StencilRef) {
    color = float4(EvaluateAttributeCentroid(uv),
                   EvaluateAttributeAtSample(uv, index) + EvaluateAttributeSnapped(uv, int2(-3, 4)));
    second = uint2(tag, primitive);
    clip(front ? -1.0 : 1.0);
    order[second] = color;
    depth = screen.z;
    mask = covered;
    stencil = tag;
}

[earlydepthstencil]
float4 corners(nointerpolation float flat : FLAT, float3 weights : SV_Barycentrics) : SV_Target {
    return float4(weights, GetAttributeAtVertex(flat, 2));
}

uint2 rates(uint rate : SV_ShadingRate, uint inner : SV_InnerCoverage) : SV_Target2 {
    return uint2(rate, inner);
}

#ifdef __HLSL_ENABLE_16_BIT
half3 halves(half2 tint : TINT, float2 uv : TEXCOORD, int16_t small : SMALL, uint tag : TAG) : SV_Target {
    return half3(tint, small);
}
#endif
