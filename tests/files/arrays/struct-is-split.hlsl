// Only the member with a computed index goes to memory.
// dxc: -T cs_6_0
// lacks: (?s)alloca.*alloca
RWBuffer<uint> o;
struct S { uint count; uint items[8]; float weights[8]; };
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
    S s; s.count = 2; s.weights[1] = 3; s.items[i] = 1; o[s.count] = s.items[o[1]] + s.weights[1];
}
