// A static that a loop writes only through calls of calls is carried around the loop.
// dxc: -T cs_6_0
// has: (?s)phi i32 \[ 3,.*phi i32 \[ 5,
RWBuffer<uint> o;
static uint deep = 3, shallow = 5;
void inner() { deep *= 7; }
void left() { inner(); }
void right() { inner(); shallow += deep; }
void outer() { left(); right(); }
[numthreads(1, 1, 1)] void main() {
    [loop] while (o[shallow] != 0) outer();
    o[0] = deep;
}
