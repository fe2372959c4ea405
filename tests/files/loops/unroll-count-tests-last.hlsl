// The test runs once more after the last iteration, with its side effect.
// dxc: -T cs_6_0
// has: phi i32 .*\[ 3, 
RWStructuredBuffer<uint> o;
[numthreads(1, 1, 1)] void main() {
    uint k = 0, n = o[0];
    [unroll(2)] while (k++ < n) o[1] = k;
    o[0] = k;
}
