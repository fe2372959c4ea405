// The order of a commutative operation's operands does not matter.
// dxc: -T cs_6_0
// lacks: (?s) mul .* mul\s
RWBuffer<uint> o;
[numthreads(1, 1, 1)] void main() { uint a = o[0], b = o[1]; o[0] = a * b; o[1] = b * a; }
