// Equal expressions are computed once.
// dxc: -T cs_6_0
// lacks: (?s) mul .* mul\s
RWBuffer<uint> o;
[numthreads(1, 1, 1)] void main() { uint a = o[0], b = o[1]; o[0] = a * b + 1; o[1] = a * b + 2; }
