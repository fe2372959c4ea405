// Replaces each run of 256 numbers with its running totals.
// compile: main cs_6_0

const SIZE = 256u;

@group(0) @binding(0) var<storage, read_write> numbers: array<u32>;
var<workgroup> totals: array<u32, SIZE>;

@compute @workgroup_size(SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    var total = numbers[id.x];
    for (var reach = 1u; reach < SIZE; reach *= 2u) {
        totals[lane] = total;
        workgroupBarrier();
        if lane >= reach {
            total += totals[lane - reach];
        }
        workgroupBarrier();
    }
    numbers[id.x] = total;
}
