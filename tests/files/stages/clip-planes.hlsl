// Each plane gives a clip distance, after the shader's own outputs.
// dxc: -T vs_6_0
// has: "SV_ClipDistance"
struct Water { float4 surface; };
Water water;
float4 mirror;
struct Vertex { float2 uv : UV; float4 position : SV_Position; };

[clipplanes(water.surface, mirror)]
Vertex main(float4 position : POSITION, out float fog : FOG) {
    fog = position.z;
    Vertex vertex = {position.xy, position};
    return vertex;
}
