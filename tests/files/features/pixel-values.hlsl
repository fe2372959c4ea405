// Each of these system values is a feature.
// dxc: -T ps_6_4
// has: (?s)stencil-ref.*view-id.*barycentrics.*shading-rate
uint main(float3 weights : SV_Barycentrics, uint view : SV_ViewID, uint rate : SV_ShadingRate) : SV_StencilRef {
    return weights.x + view + rate;
}
