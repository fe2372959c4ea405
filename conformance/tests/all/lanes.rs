//! The values of wave, quad and derivative operations, on the software GPU's eight lanes.

use dixel_conformance::{Scratch, dxref, dxrun, target};

const X: [u32; 8] = [3, 1, 4, 1, 5, 9, 2, 6];
const LANES: usize = X.len();

fn is_odd(lane: &usize) -> bool {
    X[*lane] % 2 == 1
}

/// The lower lanes whose `x` has the parity of this one's.
fn lower_alike(lane: usize) -> impl Iterator<Item = u32> {
    (0..lane).filter(move |other| is_odd(other) == is_odd(&lane)).map(|other| X[other])
}

fn mask(lanes: impl Iterator<Item = usize>) -> u32 {
    lanes.map(|lane| 1 << lane).sum()
}

/// An operation, and the first component of its result in a lane.
type Row = (&'static str, fn(usize) -> u32);

const ROWS: [Row; 42] = [
    ("wave_is_first_lane", |lane| (lane == 0).into()),
    ("wave_lane_index", |lane| lane as u32),
    ("wave_lane_count", |_| 8),
    ("wave_any %odd", |_| 1),
    ("wave_all %odd", |_| 0),
    ("wave_all_equal %x", |_| 0),
    ("wave_ballot %odd", |_| mask((0..LANES).filter(is_odd))),
    ("wave_count %odd", |_| 5),
    ("wave_prefix_count %odd", |lane| (0..lane).filter(is_odd).count() as u32),
    ("wave_read_lane %x, 5", |_| 9),
    ("wave_read_first %x", |_| 3),
    ("wave_sum %x", |_| X.iter().sum()),
    ("wave_product %x", |_| X.iter().product()),
    ("wave_min %x", |_| 1),
    ("wave_min %below", |_| -3i32 as u32),
    ("wave_max %below", |_| 5),
    ("wave_max %wrapped", |_| u32::MAX),
    ("wave_and %x", |_| 0),
    ("wave_or %x", |_| 15),
    ("wave_xor %x", |_| X.iter().fold(0, |all, x| all ^ x)),
    ("wave_prefix_sum %x", |lane| X[..lane].iter().sum()),
    ("wave_prefix_product %x", |lane| X[..lane].iter().product()),
    ("wave_match %x", |lane| mask((0..LANES).filter(|&other| X[other] == X[lane]))),
    ("wave_multi_prefix_sum %x, %alike", |lane| lower_alike(lane).sum()),
    ("wave_multi_prefix_product %x, %alike", |lane| lower_alike(lane).product()),
    ("wave_multi_prefix_and %x, %alike", |lane| lower_alike(lane).fold(u32::MAX, |all, x| all & x)),
    ("wave_multi_prefix_or %x, %alike", |lane| lower_alike(lane).fold(0, |all, x| all | x)),
    ("wave_multi_prefix_xor %x, %alike", |lane| lower_alike(lane).fold(0, |all, x| all ^ x)),
    ("wave_multi_prefix_count %odd, %alike", |lane| lower_alike(lane).filter(|x| x % 2 == 1).count() as u32),
    ("quad_read_lane %x, 2", |lane| X[lane & 4 | 2]),
    ("quad_across_x %x", |lane| X[lane ^ 1]),
    ("quad_across_y %x", |lane| X[lane ^ 2]),
    ("quad_across_diagonal %x", |lane| X[lane ^ 3]),
    ("quad_any %is_nine", |lane| (lane >= 4).into()),
    ("quad_all %is_not_nine", |lane| (lane < 4).into()),
    ("ddx_fine %float", |lane| X[lane | 1].wrapping_sub(X[lane & !1])),
    ("ddy_fine %float", |lane| X[lane | 2].wrapping_sub(X[lane & !2])),
    ("ddx_coarse %plane", |_| 1),
    ("ddy_coarse %plane", |_| 2),
    ("thread_id", |lane| lane as u32),
    ("thread_id_in_group", |lane| lane as u32),
    ("group_id", |_| 0),
];

const START: &str = "dix 1
resource @in: raw_buffer = binding(register: 0)
resource @out: raw_buffer(writable) = binding(register: 0)
fn @main()
%lane = thread_index_in_group
%at = mul %lane, 4
%x: u32 = buffer_load @in, %at
";

fn run(name: &str, body: &str, rows: usize) -> Vec<u32> {
    let text = format!("{START}{body}end\nentry @main = compute(threads: [8, 1, 1])");
    let shader = Scratch::new(name).compile(name, &text.parse().unwrap(), target("cs_6_7"));
    dxref::assert_valid(std::slice::from_ref(&shader));
    dxrun::map_words(&shader, &X, LANES * rows)
}

#[test]
fn each_operation() {
    let mut body = "%bit = and %x, 1\n%odd = equal %bit, 1\n%alike = wave_match %bit\n%float: f32 = convert %x\n%plane: f32 = convert %lane
%wrapped = sub %x, 4\n%below: i32 = convert %wrapped\n%is_nine = equal %x, 9\n%is_not_nine = not %is_nine\n"
        .to_owned();
    for (row, (operation, _)) in ROWS.iter().enumerate() {
        let offset = 4 * LANES * row;
        body += &format!("%r{row} = {operation}\n%s{row} = swizzle %r{row}, 0\n%w{row}: i32 = convert %s{row}\n");
        body += &format!("%o{row} = add %at, {offset}\nbuffer_store @out, %o{row}, %w{row}\n");
    }
    for (found, (operation, expected)) in run("lanes", &body, ROWS.len()).chunks(LANES).zip(ROWS) {
        assert_eq!(found, (0..LANES).map(expected).collect::<Vec<_>>(), "{operation}");
    }
}

#[test]
fn a_wave_operation_before_a_break_sees_only_the_lanes_that_leave_with_it() {
    let body = "loop\n%first = wave_read_first %x\n%is_turn = equal %first, %x
if %is_turn\n%count = wave_count true\nbuffer_store @out, %at, %count\nbreak\nend\nend\n";
    assert_eq!(run("waterfall", body, 1), [1, 2, 1, 2, 1, 1, 1, 1]);
}
