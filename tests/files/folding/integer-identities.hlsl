// Neutral and absorbing operands leave no instruction.
// dxc: -T cs_6_0
// lacks: = (add|sub|mul|shl|lshr|udiv|and|or|xor)\s
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
    o[0] = ((i + 0) * 1 | 0) / 1 << 0; o[1] = i * 0; o[2] = i - i; o[3] = i ^ i; o[4] = i & ~0u; o[5] = i & i;
}
