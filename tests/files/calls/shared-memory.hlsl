// dxc: -T cs_6_0
// A parameter stands for groupshared memory, and the callee returns from inside a loop.
// has: atomicrmw
groupshared uint slots[8];
RWBuffer<uint> o;

uint claim(inout uint slot, uint tries) {
    for (uint i = 0; i < tries; i++) {
        uint before;
        InterlockedAdd(slot, 1, before);
        if (before == 0) return i;
    }
    return 99;
}

[numthreads(8, 1, 1)]
void main(uint id : SV_GroupIndex) {
    o[id] = claim(slots[id], o[8]) + claim(slots[7 - id], o[9]);
}
