// A branch that decides nothing goes with its condition.
// dxc: -T cs_6_0
// lacks: icmp|condition
RWBuffer<uint> o;
Buffer<uint> condition;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
    uint x = 1; [branch] if (condition[0] == i) x = 2; o[0] = i;
}
