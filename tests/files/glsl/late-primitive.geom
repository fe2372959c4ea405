// Arrays that come before the primitive get its length all the same.
// dxc: -T gs_6_0
// has: storeOutput.i32\([^)]*i32 3\)
#version 450
layout(location = 0) in float weights[];
layout(triangles) in;
layout(points, max_vertices = 1) out;
layout(location = 0) out float sum;
layout(location = 1) out int count;
float total(float three[3]) { return three[0] + three[2]; }
void main() {
    float open[];
    sum = total(weights) + (open[4] = 1);
    count = weights.length();
    EmitVertex();
}
