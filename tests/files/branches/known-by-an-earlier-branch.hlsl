// A condition or selector is known in the code that a branch on it leads to.
// dxc: -T ps_6_0 -E condition
// lacks: i32 99
// dxc: -T ps_6_0 -E selector
// lacks: i32 99
RWBuffer<uint> o;

void condition(uint i : I) {
    if (i == 3) { o[0] = 1; return; }
    if (i == 3) o[1] = 99;
    o[2] = 2;
}

uint scale(uint mode) { switch (mode) { case 0: return 10; case 1: return 20; default: return 99; } }

void selector(uint i : I) {
    switch (i) {
    case 0: o[0] = scale(i); break;
    case 1: o[1] = scale(i); break;
    }
}
