// As in DXC, the first struct or array in a variable of the caller's own is read at the call, after all arguments.
// Any other is read when it is evaluated, from right to left.
// dxc: -T cs_6_0
// has: (?s)i32 22, i8.*i32 12, i8.*i32 11, i8.*i32 11, i8.*i32 22, i8.*i32 12, i8.*i32 11, i8
RWBuffer<uint> o;
struct S { uint x; };
struct Derived : S { uint y; };
uint one(uint unused, S s) { return s.x * 11; }
uint two(uint unused, S first, S second) { return second.x * 10 + first.x; }
uint arrays(uint unused, uint first[2], uint second[2]) { return second[0] * 10 + first[0]; }
uint added(uint unused, inout uint x) { return x += 10; }
uint of_input(S s) { return one(s.x++, s); }
uint of_output(inout S s) { return one(s.x++, s); }
[numthreads(1, 1, 1)] void main() {
    { S s = {1}; o[0] = one(s.x++, s); }
    { S s = {1}; o[1] = two(s.x++, s, s); }
    { Derived d = {1, 1}; o[2] = one(d.x++, d); }
    { S s = {1}; o[3] = of_input(s); o[4] = of_output(s); }
    { uint a[2] = {1, 1}; o[5] = arrays(a[0]++, a, a); }
    { uint2 v = 1; o[6] = added(v.x++, v.x); }
}
