// A set large enough to be indexed chooses as a small one does.
// dxc: -T cs_6_0
// has: i32 3, i32 21, i32 1, i32 30, i8 15
// dxc: -T cs_6_0 -DTIE
// error: several overloads are as good
// dxc: -T cs_6_0 -DTWICE
// error: defined twice
#define ONE(n) struct S##n { uint a; }; uint f(S##n s) { return n; }
#define FOUR(tens) ONE(tens##0) ONE(tens##1) ONE(tens##2) ONE(tens##3)
ONE(1) ONE(2) ONE(3) FOUR(4) FOUR(5) FOUR(6) FOUR(7)
struct Derived : S1 {};
uint f(S2 s, uint i);
uint f(S2 s, float x) { return 20; }
uint f(S2 s, uint i) { return 21; }
uint f(uint i, S3 s, uint more = 30) { return more; }
#ifdef TIE
uint f(S3 s, uint more = 0) { return 0; }
#endif
#ifdef TWICE
uint f(S2 s) { return 0; }
#endif

RWStructuredBuffer<uint4> o;
[numthreads(1, 1, 1)] void main() { o[0] = uint4(f((S3)0), f((S2)0, 1u), f((Derived)0), f(1u, (S3)0)); }
