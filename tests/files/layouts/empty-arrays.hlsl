// An array of no elements lies as an empty struct does: it starts a row in a struct, but not among variables.
// dxc: -T cs_6_0
struct Gap { float before; float4 none[0]; float after; };
cbuffer Variables { float first; float none[0]; float second; Gap gap; };
StructuredBuffer<Gap> gaps;
RWBuffer<float4> result;

[numthreads(1, 1, 1)] void main() {
    Gap copy = gaps[1];
    float sum = 0;
    for (uint i = 0; i < 0; i++) sum += none[i] + copy.none[i].x;
    result[0] = float4(second, gap.after, copy.after, sum + sizeof(Gap));
}
