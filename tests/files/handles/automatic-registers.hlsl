// Automatic registers fill the gaps, and unused resources take none.
// dxc: -T cs_6_0
// has: second .* t0\s
// has: third .* t2\s
RWBuffer<uint> o;
Buffer<uint> unused, first : register(t1), second, third;
[numthreads(1, 1, 1)] void main() { o[0] = first[0] + second[0] + third[0]; }
