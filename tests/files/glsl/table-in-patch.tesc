// The patch function runs the shader in a loop, and fills its tables before that.
// dxc: -T hs_6_0
// lacks: alloca
#version 450
layout(vertices = 2) out;
layout(isolines, equal_spacing) in;
#define TEN(x) x, x, x, x, x, x, x, x, x, x
#define HUNDRED(x) TEN(x), TEN(x), TEN(x), TEN(x), TEN(x), TEN(x), TEN(x), TEN(x), TEN(x), TEN(x)
const float levels[] = float[](HUNDRED(1), HUNDRED(2), HUNDRED(4));
void main() {
    gl_TessLevelOuter[gl_InvocationID] = levels[gl_PrimitiveID];
}
