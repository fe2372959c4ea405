// A return that every path through a loop takes also leaves the switch around it, and the function.
// dxc: -T cs_6_0
// has: i32 7, i32 7
// lacks: i32 9
RWBuffer<uint> o;
uint first() {
    switch (0) {
    default:
        [loop] while (true) { return 7; }
    }
    return 9;
}
[numthreads(1, 1, 1)] void main() { o[0] = first(); }
