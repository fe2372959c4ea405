// dxc: -T ms_6_5
// A literal argument is still a constant in the callee, where it picks a component of an output.
struct Vertex { float4 position : SV_Position; };

void put(out vertices Vertex all[3], uint vertex, uint component, float value) {
    all[vertex].position[component] = value;
}

[numthreads(3, 1, 1)]
[outputtopology("triangle")]
void main(uint id : SV_GroupIndex, out vertices Vertex all[3], out indices uint3 corners[1]) {
    SetMeshOutputCounts(3, 1);
    put(all, id, 0, id);
    put(all, id, 1, 1);
    put(all, id, 2, 2);
    put(all, id, 3, 3);
    corners[0] = uint3(0, 1, 2);
}
