// A division is not moved out from under the test of its divisor.
// dxc: -T cs_6_0
// has: (?s)br i1.*udiv
RWBuffer<uint> o;
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { uint x = 0; if (i != 0) x = 100 / i; o[0] = x; }
