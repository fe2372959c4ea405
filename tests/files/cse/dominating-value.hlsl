// A value from before a branch is reused inside it.
// dxc: -T cs_6_0
// lacks: (?s) mul .* mul\s
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { o[0] = i * i; if (i > 2) o[1] = i * i; }
