// A method sees what is written to its object under the object's own name.
// dxc: -T cs_6_0
// has: bufferStore.*i32 1, i32 1, i32 1, i32 1, i8 15
// has: bufferStore.*i32 2, i32 2, i32 2, i32 2, i8 15
void bump();
struct Counter {
    uint count;
    uint next() { bump(); return count; }
    uint through() { return next(); }
};
static Counter counter;
void bump() { counter.count++; }
RWBuffer<uint> o;
[numthreads(1, 1, 1)] void main() {
    o[0] = counter.next();
    o[1] = counter.through();
}
