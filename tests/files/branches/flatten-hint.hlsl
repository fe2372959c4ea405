// `[flatten]` reaches the driver where the branch must stay.
// dxc: -T cs_6_0
// has: dx.controlflow.hints", i32 2
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { [flatten] if (i > 2) o[0] = 1; }
