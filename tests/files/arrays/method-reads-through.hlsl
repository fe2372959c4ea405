// A copy from a read-only buffer is not made for a method that leaves its object alone, even through another method.
// dxc: -T cs_6_0 -E reads
// lacks: alloca
// dxc: -T cs_6_0 -E writes
// has: alloca
struct Face {
    uint low() { return masked(7); }
    void clear() { set(0); }
    uint masked(uint mask) { return bits & mask; }
    void set(uint value) { bits = value; }
    uint bits;
};
struct Patch { Face faces[5]; };
StructuredBuffer<Patch> patches;
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void reads(uint i : SV_GroupIndex) { Patch p = patches[0]; o[0] = p.faces[i].low(); }
[numthreads(8, 1, 1)] void writes(uint i : SV_GroupIndex) {
    Patch p = patches[0];
    p.faces[i].clear();
    o[0] = p.faces[1].bits;
}
