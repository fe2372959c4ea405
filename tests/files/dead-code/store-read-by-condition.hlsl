// A store that only an earlier condition reads, in the next iteration, keeps the branch around it.
// dxc: -T cs_6_0
// has: store i32 7
RWStructuredBuffer<uint> o;
uint count;
groupshared uint flags[8];
[numthreads(1, 1, 1)] void main() {
    for (uint i = 0; i < count; i++) {
        if (flags[i & 7] == 7) o[0] = i;
        if (o[i] > 3) flags[o[1]] = 7;
    }
}
