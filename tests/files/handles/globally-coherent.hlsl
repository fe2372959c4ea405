// `globallycoherent` is in the metadata and in the handle.
// dxc: -T cs_6_6
// has: i32 20491
// has: i1 true, i1 false, i1 false
globallycoherent RWByteAddressBuffer o;
[numthreads(1, 1, 1)] void main() { o.Store(0, 1); }
