// A variable that a loop only gives the value it has is still a constant afterwards, so `rare` is not bound.
// dxc: -T cs_6_0
// lacks: rare
Buffer<uint> rare;
RWBuffer<uint> o;
uint count;
[numthreads(1, 1, 1)] void main() {
    uint kind = 3, found = 0;
    bool is_rare = false;
    for (uint i = 0; i < count; i++) {
        for (uint j = 0; j < i; j++) if (o[j] == 1) { o[j] = 2; kind = 3; }
        if (i <= found) { found = i + 5; is_rare = false; }
    }
    o[0] = is_rare || kind != 3 ? rare[found] : found;
}
