// The flag reaches the shader's flags.
// dxc: -T cs_6_0 -all-resources-bound
// has: i64 256
[numthreads(1, 1, 1)] void main() {}
