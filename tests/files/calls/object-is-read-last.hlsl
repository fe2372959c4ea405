// A method sees what its arguments write to its object.
// dxc: -T cs_6_0
// has: (?s)i32 202, i8.*i32 302, i8.*i32 404, i8.*i32 505, i8.*i32 101, i8.*i32 202, i8
RWBuffer<uint> o;
struct Counter {
    uint count;
    uint next() { return ++count; }
    uint beside(uint a) { return count * 100 + a; }
    uint twice() { return beside(next()); }
    uint operator[](uint a) { return count * 100 + a; }
};
struct Derived : Counter { uint more; };
static Counter global;
[numthreads(1, 1, 1)] void main() {
    Counter local = {1};
    o[0] = local.beside(local.next());
    o[1] = local.beside(local.count++);
    o[2] = local.twice();
    o[3] = local[local.next()];
    o[4] = global.beside(global.next());
    Derived derived = {1, 2};
    o[5] = derived.beside(derived.next());
}
