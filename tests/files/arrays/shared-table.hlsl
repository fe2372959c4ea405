// Two uses of a table share it.
// dxc: -T cs_6_0
// lacks: (?s)constant \[6 x.*constant \[6 x
RWBuffer<uint> o;
static const uint primes[6] = {2, 3, 5, 7, 11, 13};
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { o[0] = primes[i]; o[1] = primes[i + 1]; }
