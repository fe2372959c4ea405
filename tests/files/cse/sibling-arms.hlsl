// A value from one arm is not available after it.
// dxc: -T cs_6_0
// has: (?s) mul .* mul\s
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { if (i > 2) o[0] = i * i; o[1] = i * i; }
