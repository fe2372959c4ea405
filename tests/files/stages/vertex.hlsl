// Outputs are packed, and the used components of inputs are noted.
// dxc: -T vs_6_0
// has: dx.viewIdState
void main(float3 at : POSITION, uint id : SV_VertexID, out float2 uv : UV, out float fog : FOG, out float clipped : SV_ClipDistance) {
    uv = at.xy;
    fog = id;
    clipped = 1;
}
