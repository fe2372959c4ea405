// Cases share labels and fall through.
// dxc: -T cs_6_0
// has: switch i32
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
    switch (i) { case 0: case 3: o[0] = 1; case 4: o[1] = 2; break; default: o[2] = 3; break; }
}
