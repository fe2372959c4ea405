//! What WGSL defines and the generated programs do not reach. `one` is 1.0, and `unit` is 1, unknown to any compiler.

use dixel::naga31::{Options, Shader};
use dixel_conformance::{Scratch, dxref, dxrun, target};
use serde_json::json;

const ROWS: &[(&str, &[f64])] = &[
    ("-1.5 * one % one", &[-0.5]),
    ("i32(3e9 * one) - 2147483500", &[20.0]),
    ("u32(-5.0 * one)", &[0.0]),
    ("u32(5e9 * one) - 4294967000u", &[40.0]),
    ("i32(unit << 31u) / -i32(unit) == i32(-2147483648)", &[1.0]),
    ("7u / (unit - 1u)", &[7.0]),
    ("i64(-7) % i64(unit - 1u)", &[0.0]),
    ("(u64(unit) << (unit + 96u)) >> 30u", &[8.0]),
    ("vec3(asinh(one), acosh(2 * one), atanh(one / 2))", &[0.881374, 1.316958, 0.549306]),
    ("vec2(degrees(one), radians(90 * one))", &[57.29578, std::f64::consts::FRAC_PI_2]),
    ("vec2(modf(-2.75 * one).whole, modf(-2.75 * one).fract)", &[-2.0, -0.75]),
    ("frexp(vec3(-12, 0, 0.3) * one).fract", &[-0.75, 0.0, 0.6]),
    ("frexp(vec3(-12, 0, 0.3) * one).exp", &[4.0, 0.0, -1.0]),
    ("vec2(f32(frexp(f64(-12 * one)).fract), f32(frexp(f16(48 * one)).exp))", &[-0.75, 6.0]),
    ("vec2(ldexp(3 * one, -2), f32(ldexp(f64(one), 5 * i32(unit))))", &[0.75, 32.0]),
    ("sqrt(f64(16 * one))", &[4.0]),
    ("distance(vec2(one), vec2(4, 5))", &[5.0]),
    ("faceForward(vec2(1, 2) * one, vec2(1, 0), vec2(1, 0))", &[-1.0, -2.0]),
    ("smoothstep(1, 3, 1.5 * one)", &[0.15625]),
    ("quantizeToF16(1.0001 * one) == 1", &[1.0]),
    ("pack4x8snorm(vec4(-2, -0.5, 0.5, 1) * one) == 0x7f40c081", &[1.0]),
    ("pack4x8unorm(vec4(-1, 0.2, 1, 2) * one) == 0xffff3300", &[1.0]),
    ("pack2x16snorm(vec2(-1, 0.25) * one) == 0x20008001", &[1.0]),
    ("pack2x16unorm(vec2(1, 0.2) * one) == 0x3333ffff", &[1.0]),
    ("pack2x16float(vec2(1.5, -2) * one) == 0xc0003e00", &[1.0]),
    ("pack4xI8(vec4(-1, 2, 300, -129) * i32(unit)) == 0x7f2c02ff", &[1.0]),
    ("pack4xI8Clamp(vec4(-1, 2, 300, -129) * i32(unit)) == 0x807f02ff", &[1.0]),
    ("pack4xU8Clamp(vec4(1u, 2, 300, 255) * unit) == 0xffff0201", &[1.0]),
    ("unpack4x8snorm(0x807f0081 * unit)", &[-1.0, 0.0, 1.0, -1.0]),
    ("unpack4x8unorm(0xff330000 * unit)", &[0.0, 0.0, 0.2, 1.0]),
    ("unpack2x16snorm(0x7fff8000 * unit)", &[-1.0, 1.0]),
    ("unpack2x16unorm(0x3333ffff * unit)", &[1.0, 0.2]),
    ("unpack2x16float(0xc0003e00 * unit)", &[1.5, -2.0]),
    ("unpack4xI8(0x807f02ff * unit)", &[-1.0, 2.0, 127.0, -128.0]),
    ("unpack4xU8(0x807f02ff * unit)", &[255.0, 2.0, 127.0, 128.0]),
    (
        "vec2(dot4I8Packed(0xff020304 * unit, 0x05010101), i32(dot4U8Packed(0xff020304 * unit, 0x05010101)))",
        &[4.0, 1284.0],
    ),
    ("vec2(countLeadingZeros(u64(unit)), firstTrailingBit(u64(unit) << 40u))", &[63.0, 40.0]),
    ("bitcast<vec2<f16>>(0xc0003e00 * unit)", &[1.5, -2.0]),
    ("TABLE[unit + 2u] + TABLE[unit + 90u]", &[4.0 + 7.0]),
    ("arrayLength(&input.rest)", &[3.0]),
    // One for each known cause of a difference from naga with DXC.
    ("Frames(array(mat2x3(one, 2, 3, 4, 5, 6))).all[0][0]", &[1.0, 2.0, 3.0]),
    ("after_stores(unit)", &[1.0, 2.0, 3.0, 4.0]),
    ("Narrow(mat2x2(one, 2, 3, 4), array(mat2x2(one, 2, 3, 4))).all[0][unit + 1u]", &[3.0, 4.0]),
    ("seen_while_continuing(one)", &[1.0]),
    // The software GPU reads past the padding if the copy is filled in order.
    ("copied_point(unit)", &[4.0, 5.0, 6.0]),
    ("subgroupInclusiveAdd(3 * unit) + subgroupShuffleXor(unit, 0u)", &[4.0]),
    ("vec2(atomicAdd(&total, 1.5), atomicSub(&total, 0.25))", &[2.0, 3.5]),
    ("atomicLoad(&total)", &[3.25]),
    ("immediates.turn[unit] + immediates.last", &[8.0, 9.0]),
    ("groups", &[4.0, 5.0, 6.0]),
    ("SCALE", &[2.5]),
    ("textureLoad(storage_image, vec2(unit, 0))", &[7.0, 0.0, 0.0, 1.0]),
    ("textureSampleBaseClampToEdge(luma, wrapping, vec2(0.0)).x", &[0.25]),
    ("textureDimensions(video)", &[2.0, 1.0]),
    ("textureLoad(video, vec2(unit, 0))", &[0.25, 0.125, 0.5, 1.0]),
    ("textureSampleBaseClampToEdge(video, wrapping, vec2(0.0))", &[0.0625, 0.125, 0.5, 1.0]),
];

const DECLARATIONS: &str = "enable f16, wgpu_f64;
struct Input { one: f32, unit: u32, rest: array<vec2f> }
struct Immediates { turn: mat2x2f, last: f32 }
struct Frames { all: array<mat2x3f, 1> }
struct Narrow { one: mat2x2f, all: array<mat2x2f, 1> }
fn after_stores(unit: u32) -> vec4f {
    var narrow: Narrow;
    narrow.one = mat2x2(1, 2, 0, 0);
    narrow.one[unit] = vec2(3, 0);
    narrow.all[0][unit][unit] = 4;
    return vec4(narrow.one[0], narrow.one[1].x, narrow.all[0][1].y);
}
fn copied_point(unit: u32) -> vec3f {
    var copy = points;
    return copy[unit];
}
fn seen_while_continuing(start: f32) -> f32 {
    var x = start;
    loop { let before = x; x += 1; continuing { x = before; break if true; } }
    return x;
}
const TABLE = array(1, 2, 3, 4, 5, 6, 7);
override SCALE: f32 = 1;
var<immediate> immediates: Immediates;
@group(0) @binding(0) var<storage, read_write> output: array<vec4f>;
@group(0) @binding(1) var<storage> input: Input;
@group(0) @binding(2) var<storage, read_write> total: atomic<f32>;
@group(0) @binding(3) var storage_image: texture_storage_2d<r32float, read>;
@group(0) @binding(4) var luma: texture_2d<f32>;
@group(0) @binding(5) var wrapping: sampler;
@group(0) @binding(6) var<uniform> points: array<vec3f, 5>;
@group(1) @binding(0) var video: texture_external;
@compute @workgroup_size(1) fn main(@builtin(num_workgroups) groups: vec3u) {
let one = input.one;
let unit = input.unit;
";

/// An external texture of two planes whose channels pass through unchanged but for squaring and halving.
fn video_params() -> Vec<serde_json::Value> {
    let identity = |size: usize| (0..4 * size).map(move |index| f64::from(index / 4 == index % 4));
    let (square, keep, transform) = ([1.0, 0.0, 2.0, 1.0], [1.0, 0.0, 1.0, 1.0], [1.0, 0.0, 0.0, 1.0, 0.0, 0.0]);
    let gamut = identity(3).enumerate().map(|(index, value)| if index >= 4 { value / 2.0 } else { value });
    let floats = identity(4).chain(gamut).chain(square).chain(keep).chain(transform).chain(transform);
    floats.map(Into::into).chain(["0x0", "0x0", "0x2", "0x0"].map(Into::into)).collect()
}

#[test]
fn built_in_functions_and_guarantees() {
    let store = |(index, (expression, expected)): (usize, &(&str, &[f64]))| match expected.len() {
        1 => format!("output[{index}].x = f32({expression});\n"),
        length => format!("output[{index}] = vec4f(vec{length}f({expression}){});\n", ", 0".repeat(4 - length)),
    };
    let source = format!("{DECLARATIONS}{}}}", ROWS.iter().enumerate().map(store).collect::<String>());
    let shader = Shader::from_wgsl(&source).unwrap_or_else(|error| panic!("{}", error.render("rows", &source)));
    let mut options = Options::default();
    options.overrides.insert("SCALE".into(), 2.5);
    let luma = |register, space| json!({"register": register, "space": space, "type": "f32", "size": [2, 1], "data": [0.25, 0.5]});
    let job = json!({
        "dispatch": [1, 1, 1],
        "samplers": [{"register": "s5", "min": "linear", "mag": "linear", "address": "repeat"}],
        "resources": [
            {"register": "u0", "type": "f32", "count": 4 * ROWS.len()},
            {"register": "t1", "type": "f32", "data": [1, "0x1", 0, 0, 0, 0, 0, 0]},
            {"register": "u2", "type": "f32", "data": [2]},
            {"register": "u3", "type": "f32", "size": [2, 1], "data": [6, 7]},
            luma("t4", 0),
            {"register": "b6", "type": "f32", "data": [1, 2, 3, 0, 4, 5, 6, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]},
            {"register": "b0", "space": 255, "type": "f32", "data": [1, 2, 3, 4, 5, 0, 0, 0]},
            {"register": "b1", "space": 255, "type": "u32", "data": [4, 5, 6, 0]},
            {"register": "b0", "space": 1, "type": "f32", "data": video_params()},
            luma("t0", 129),
            luma("t2", 129),
            {"register": "t1", "space": 129, "type": "f32", "channels": 2, "size": [1, 1], "data": [0.5, 1]},
        ],
    });
    for minor in [2, 6] {
        let target = target(&format!("cs_6_{minor} -enable-16bit-types"));
        let file = Scratch::new("wgsl").compile("rows", &shader.translate(None, target, &options).unwrap(), target);
        dxref::assert_valid(std::slice::from_ref(&file));
        let is_close = |(found, expected): (&serde_json::Value, &f64)| {
            found.as_f64().is_some_and(|found| (found - expected).abs() < 1e-4)
        };
        let outputs = dxrun::outputs(&[&file], &job);
        let faults: Vec<_> =
            outputs[0].chunks(4).zip(ROWS).filter(|(found, row)| !found.iter().zip(row.1).all(is_close)).collect();
        assert!(faults.is_empty(), "{faults:?}");
    }
}
