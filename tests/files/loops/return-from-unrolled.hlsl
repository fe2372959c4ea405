// An unrolled loop is no loop, so a return leaves it with no flag.
// dxc: -T ps_6_0
// lacks: phi i1
Buffer<uint> keys;

uint find(uint key) {
    [unroll] for (uint i = 0; i < 3; i++) {
        if (keys[i] == key) return i;
    }
    return 9;
}

uint main(uint key : KEY) : SV_Target { return find(key); }
