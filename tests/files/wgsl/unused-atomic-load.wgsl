// An atomic load that nothing uses is left out, as the one at byte 0 is. Every kind of user keeps its own.
// dxc: -T cs_6_0
// lacks: i32 2, i32 0, i32 undef
// has: i32 2, i32 4, i32 undef
// has: i32 2, i32 8, i32 undef
// has: i32 2, i32 12, i32 undef
// has: i32 2, i32 16, i32 undef
// has: i32 2, i32 20, i32 undef
@group(0) @binding(0) var<storage, read_write> a: array<atomic<u32>, 8>;
@group(0) @binding(1) var<storage, read_write> o: array<u32, 4>;
fn returned() -> u32 { return atomicLoad(&a[1]); }
fn keep(value: u32) { o[1] = value; }
@compute @workgroup_size(1) fn main() {
    let unused = atomicLoad(&a[0]);
    o[0] = returned();
    keep(atomicLoad(&a[2]));
    o[2] = atomicLoad(&a[3]);
    atomicAdd(&a[7], atomicLoad(&a[4]));
    switch atomicLoad(&a[5]) { case 1: { o[3] = 1; } default: {} }
}
