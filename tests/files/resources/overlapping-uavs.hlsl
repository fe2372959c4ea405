// The validator lets UAVs overlap only in a shader that has some other flag.
// dxc: -T cs_6_7 -res-may-alias
// error: only in a shader with some other flag
// dxc: -T cs_6_7 -res-may-alias -all-resources-bound
// has: i32 0, i64 256,
RWBuffer<float> first, second;
[numthreads(1, 1, 1)] void main() { first[0] = second[0]; }
