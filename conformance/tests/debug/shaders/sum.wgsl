struct Pair { sum: u32, scale: vec2<f32> }
@group(0) @binding(0) var<storage, read_write> results: array<f32>;
var<private> calls: u32;

fn square(x: u32) -> u32 {
    calls += 1;
    let squared = x * x;
    return squared;
}

@compute @workgroup_size(1)
fn main() {
    var pair = Pair(10, vec2(1.0, 0.5));
    var i = 0u;
    while i < 3 {
        pair.sum += square(i);
        i++;
    }
    pair.scale *= f32(pair.sum);
    results[calls] = pair.scale.y;
}
