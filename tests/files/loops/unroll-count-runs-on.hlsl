// DXC cannot cut a loop short whose test reads a buffer or short-circuits.
// dxc: -T cs_6_0 -D TEST=k<o[1]
// has: phi i32 \[ 0, 
// dxc: -T cs_6_0 -D TEST=k<n&&k<9
// has: phi i32 \[ 0, 
RWStructuredBuffer<uint> o;
[numthreads(1, 1, 1)] void main() {
    uint n = o[0];
    [unroll(2)] for (uint k = 0; TEST; k++) o[2] = k;
}
