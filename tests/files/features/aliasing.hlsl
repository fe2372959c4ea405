// From model 6.7, a shader with a UAV says that its resources do not alias.
// dxc: -T cs_6_7
// has: i64 8589934592
RWBuffer<uint> o;
[numthreads(1, 1, 1)] void main() { o[0] = 1; }
