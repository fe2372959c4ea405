// Forms from C, C++ and the effects framework that DXC lets through.
// dxc: -T cs_6_0 -Wno-effects-syntax
// lacks: ufferStore
#include "../literals/same.hlsli"

texture picture < string file = "a.png"; >;
PixelShader shader = compile ps_2_0 shade();
DepthStencilView depth;
shared cbuffer Unused { float unused; }

const typedef int Count;
int typedef Index;
float;
float first(float), second(float);
__inline float first(float x) [[vk::ignored]] { return x + 1; }
struct Outer { struct Inner; };
struct Outer::Inner { int x, y; };

MAIN {
    float second(float);
    Count count = 1;
    Index index = 2;
    SAME(first(count) + second(index), 6);
    Outer::Inner inner = Outer::Inner(int2(3, 4));
    SAME(Outer::Inner(inner).y, 4);
}

float second(float x) { return x * 2; }
