// `[branch]` keeps even a short `if`, and reaches the driver.
// dxc: -T cs_6_0
// has: dx.controlflow.hints", i32 1
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
    uint x = 7; [branch] if (i > 2) x = i * 3; o[0] = x;
}
