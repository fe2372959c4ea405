//! The values that textures, buffers and atomics give.

use dixel_conformance::{Scratch, dxref, dxrun, target};
use serde_json::{Value, json};

const DECLARATIONS: &str = "dix 1
resource @constants: constant_buffer(48) = binding(register: 0)
resource @nearest: sampler = binding(register: 0)
resource @less: sampler(comparison) = binding(register: 1)
resource @linear: sampler = binding(register: 2)
resource @image: texture_2d(f32x2) = binding(register: 0)
resource @depth: texture_2d(f32) = binding(register: 1)
resource @layers: texture_1d_array(u32) = binding(register: 2)
resource @volume: texture_3d(f32) = binding(register: 3)
resource @cube: texture_cube(f32) = binding(register: 4)
resource @table: typed_buffer(i32x2) = binding(register: 5)
resource @records: structured_buffer(24) = binding(register: 6)
resource @several: raw_buffer = binding(space: 1, register: 2, unbounded)
resource @out: raw_buffer(writable) = binding(register: 0)
resource @canvas: texture_2d(u32, writable) = binding(register: 1)
resource @list: structured_buffer(8, writable) = binding(register: 2)
shared @word: i32
shared @real: f32
fn @main()
%one: u32 = buffer_load @constants, 4
%corner: f32x2 = construct 0.125
%between: f32x2 = construct 0.5, 0.125
%centre: f32x2 = construct 0.5
%step: i32x2 = construct 1_i32, 2_i32
%across: f32x2 = construct 0.5, 0.0
%down: f32x2 = construct 0.0, 0.5
%texel: u32x2 = construct %one, 0
%cell: u32x3 = construct %one, 0, %one
%left: f32x3 = construct -1.0, 0.0, 0.0
";

/// The lowest minor model, lines of which the last makes `%r`, and its components.
const ROWS: &[(u8, &str, &[f32])] = &[
    (0, "%r = sample @image, @nearest, %corner, level: 0.0", &[0.0, 100.0]),
    (0, "%r = sample @image, @nearest, %corner, level: 1.0", &[16.0, 116.0]),
    (0, "%r = sample @image, @linear, %between, level: 0.0", &[1.5, 101.5]),
    (0, "%r = sample @image, @nearest, %corner, level: 0.0, offset: %step", &[9.0, 109.0]),
    (0, "%r = sample @image, @nearest, %corner, ddx: %across, ddy: %down", &[16.0, 116.0]),
    (0, "%r = sample @image, @nearest, %corner, ddx: %across, ddy: %down, min_level: 2.0", &[20.0, 120.0]),
    (6, "%r = sample @image, @nearest, %corner", &[0.0, 100.0]),
    (6, "%r = sample @image, @nearest, %corner, bias: 1.0, min_level: 1.0", &[16.0, 116.0]),
    (0, "%r = sample @cube, @nearest, %left, level: 0.0", &[1.0]),
    (0, "%r = sample @depth, @less, %corner, level: 0.0, compare: 0.1", &[1.0]),
    (6, "%r = sample @depth, @less, %corner, compare: 0.3", &[0.0]),
    (7, "%r = sample @depth, @less, %corner, level: 1.0, compare: 0.3", &[1.0]),
    (8, "%r = sample @depth, @less, %corner, ddx: %centre, ddy: %centre, min_level: 1.0, compare: 0.3", &[1.0]),
    (8, "%r = sample @depth, @less, %corner, bias: 0.0, min_level: 1.0, compare: 0.3", &[1.0]),
    (6, "%r = level_of_detail @image, @linear, %corner, true", &[0.0]),
    (0, "%r = gather @image, @linear, %centre, 1", &[109.0, 110.0, 106.0, 105.0]),
    (0, "%r = gather @depth, @less, %centre, 0, compare: 0.5", &[1.0, 1.0, 0.0, 0.0]),
    (0, "%r = texel_load @image, %texel, level: 1", &[17.0, 117.0]),
    (0, "%r = texel_load @image, %texel, offset: %step", &[10.0, 110.0]),
    (0, "%r = texel_load @layers, %texel", &[1.0]),
    (0, "%r = texel_load @volume, %cell", &[5.0]),
    (0, "%r = texel_load @table, %one", &[-3.0, 4.0]),
    (0, "%r = size @image, level: %one", &[2.0, 2.0]),
    (0, "%r = level_count @image", &[3.0]),
    (0, "%r = size @layers", &[2.0, 3.0]),
    (0, "%r = size @cube", &[1.0, 1.0]),
    (0, "%r = size @table", &[2.0]),
    (0, "%r = size @records", &[2.0]),
    (0, "%r: u32x3 = buffer_load @records, 8, element: %one", &[8.0, 9.0, 10.0]),
    (
        0,
        "%w: u64x3 = buffer_load @records, 0, element: %one\n%c: u32x3 = construct 32\n%r = shr %w, %c",
        &[7.0, 9.0, 11.0],
    ),
    (0, "%r: u32x2 = buffer_load @constants, 8, element: %one", &[6.0, 7.0]),
    (0, "%at = mul %one, 28\n%r: u32x2 = buffer_load @constants, %at", &[7.0, 8.0]),
    (0, "%r: boolx2 = buffer_load @constants, 0", &[0.0, 1.0]),
    (0, "%own = non_uniform_element @several, %one\n%r: u32 = buffer_load %own, 4", &[44.0]),
    (0, "%own = element @several, 0\n%r = size %own", &[4.0]),
    (6, "%own: raw_buffer = heap_handle 3\n%r: u32 = buffer_load %own, 0", &[77.0]),
    (
        0,
        "texel_store @canvas, %texel, 8\n%p: pointer(u32, resource) = atomic_pointer @canvas, %texel\n%old = atomic_xor %p, 3\n%r = texel_load @canvas, %texel",
        &[11.0],
    ),
    (0, "%r = increment_counter @list", &[5.0]),
    (
        0,
        "%p: pointer(i32, resource) = atomic_pointer @list, 4, element: 1\n%old = atomic_min %p, -2\n%r = atomic_max %p, 0_i32",
        &[-2.0],
    ),
    (
        6,
        "%p: pointer(u64, resource) = atomic_pointer @out, 2048\n%old = atomic_add %p, 0x500000000_u64\n%w = atomic_or %p, 0_u64\n%r = shr %w, 32",
        &[5.0],
    ),
    (0, "store @word, 6_i32\n%old = atomic_compare_exchange @word, 6_i32, -9\n%r = load @word", &[-9.0]),
    (
        0,
        "store @real, 1.5\n%old = atomic_exchange @real, 2.5\n%new = load @real\n%r: f32x2 = construct %old, %new",
        &[1.5, 2.5],
    ),
];

fn job() -> Value {
    let up_to = |end: u32| (0..end).collect::<Vec<_>>();
    json!({
        "dispatch": [1, 1, 1],
        "samplers": [
            {"register": "s0", "min": "nearest", "mag": "nearest", "mip": "nearest"},
            {"register": "s1", "min": "nearest", "mag": "nearest", "mip": "nearest", "compare": "less"},
            {"register": "s2", "min": "linear", "mag": "linear", "mip": "linear"},
        ],
        "resources": [
            {"register": "u0", "type": "f32", "count": 1024},
            {"register": "u1", "type": "u32", "size": [2, 2], "count": 4},
            {"register": "u2", "type": "u32", "count": 4, "counter": 5},
            {"register": "b0", "type": "u32", "data": up_to(12)},
            {"register": "t0", "type": "f32", "channels": 2, "size": [4, 4], "mips": 3, "data": (0..21).flat_map(|at| [at, 100 + at]).collect::<Vec<_>>()},
            {"register": "t1", "type": "depth32", "size": [2, 2], "mips": 2, "data": [0.2, 0.4, 0.6, 0.8, 0.9]},
            {"register": "t2", "type": "u32", "size": [2, 3], "data": up_to(6)},
            {"register": "t3", "type": "f32", "size": [2, 2, 2], "data": up_to(8)},
            {"register": "t4", "type": "f32", "size": [1, 1, 6], "data": up_to(6)},
            {"register": "t5", "type": "i32", "channels": 2, "data": [1, 2, -3, 4]},
            {"register": "t6", "type": "u32", "data": up_to(12)},
            {"register": "t2", "space": 1, "type": "u32", "data": [11]},
            {"register": "t3", "space": 1, "type": "u32", "data": [33, 44]},
            {"register": "h3", "type": "u32", "data": [77]},
        ],
    })
}

#[test]
fn each_form_at_each_model() {
    let scratch = Scratch::new("resources");
    for minor in [0, 2, 3, 6, 7, 8] {
        let rows: Vec<_> = ROWS.iter().filter(|row| row.0 <= minor).collect();
        // The first thread does the work; derivatives need the other three only to exist.
        let mut text = format!("{DECLARATIONS}%index = thread_index_in_group\n%is_first = equal %index, 0\n");
        for (index, (_, lines, expected)) in rows.iter().enumerate() {
            let store = format!("%kept: f32x{} = convert %r\nbuffer_store @out, {}, %kept", expected.len(), 16 * index);
            let own = ["r", "w", "c", "p", "at", "own", "old", "new", "kept"].iter().fold(
                format!("{lines}\n{store}\n"),
                |text, name| {
                    [" ", ",", ":", "\n"].iter().fold(text, |text, end| {
                        text.replace(&format!("%{name}{end}"), &format!("%{name}.{index}{end}"))
                    })
                },
            );
            text += &if lines.contains("sample") || lines.contains("level_of") {
                own
            } else {
                format!("if %is_first\n{own}end\n")
            };
        }
        let text = text + "end\nentry @main = compute(threads: [4, 1, 1])";
        let shader = scratch.compile(&minor.to_string(), &text.parse().unwrap(), target(&format!("cs_6_{minor}")));
        dxref::assert_valid(std::slice::from_ref(&shader));
        for (found, (_, lines, expected)) in dxrun::outputs(&[&shader], &job())[0].chunks(4).zip(rows) {
            let found: Vec<_> = found[..expected.len()].iter().map(|number| number.as_f64().unwrap() as f32).collect();
            assert_eq!(found, *expected, "at model 6.{minor}: {lines}");
        }
    }
}
