//! The values of arithmetic, both computed on the GPU and folded by the compiler.

use std::f64::consts::PI;

use dixel::ir::{Binding, Builder, EntryPoint, Pipeline, ResourceType, Type, Value};
use dixel_conformance::{Scratch, dxref, dxrun, target};
use dixel_ir::{Literal, Numeric, Scalar, op::Op};
use half::f16;

/// A value: its type and the bits of each scalar.
#[derive(Clone, Debug)]
struct Data(Numeric, Vec<u64>);

#[derive(Debug)]
struct Trial {
    op: Op,
    operands: Vec<Data>,
    expected: Data,
}

fn shape(scalar: Scalar, length: usize) -> Numeric {
    Numeric { scalar, rows: length as u16, columns: 0 }
}

fn numbers(scalar: Scalar, values: &[f64]) -> Data {
    Data(shape(scalar, values.len()), values.iter().map(|&value| Literal::nearest(scalar, value).bits()).collect())
}

fn integer(scalar: Scalar, value: i128) -> Data {
    Data(shape(scalar, 1), vec![Literal::from_bits(scalar, value as u64).bits()])
}

fn float(scalar: Scalar, bits: u64) -> f64 {
    match scalar {
        Scalar::F16 => f16::from_bits(bits as u16).to_f64(),
        Scalar::F32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    }
}

/// Runs each case on operands from a buffer and on constants. Each scalar takes eight bytes of a buffer.
fn check(name: &str, profile: &str, cases: &[Trial]) -> dixel::Result<()> {
    let mut b = Builder::new();
    let input = b.resource("input", ResourceType::raw_buffer(), Binding::new(0, 0))?;
    let output = b.resource("output", ResourceType::raw_buffer().writable(), Binding::new(0, 0))?;
    let main = b.begin_function("main", &[], Type::VOID)?;
    let (mut words, mut results) = (Vec::new(), 0u32);
    for (case, is_constant) in cases.iter().flat_map(|case| [(case, false), (case, true)]) {
        let mut operands = Vec::new();
        for Data(ty, scalars) in &case.operands {
            let mut scalar = |&bits: &u64| -> dixel::Result<Value> {
                words.extend([bits as u32, (bits >> 32) as u32]);
                let loaded = b.buffer_load(ty.scalar.ty(), input, 4 * words.len() as u32 - 8, None)?;
                Ok(if is_constant { Literal::from_bits(ty.scalar, bits).into() } else { loaded })
            };
            let scalars = scalars.iter().map(&mut scalar).collect::<dixel::Result<Vec<_>>>()?;
            operands.push(b.construct(ty.ty(), &scalars)?);
        }
        let (ty, result) = (case.expected.0, b.push(case.op, case.expected.0.ty(), &operands)?);
        for index in 0..ty.scalars() {
            let column = if ty.is_matrix() { b.extract(result, index / u32::from(ty.rows))? } else { result };
            let scalar = b.swizzle(column, &[index % u32::from(ty.rows)])?;
            b.buffer_store(output, 8 * results, scalar, None)?;
            results += 1;
        }
    }
    b.end()?;
    b.entry_point(EntryPoint::new(main, Pipeline::Compute { threads: [1, 1, 1] }))?;
    let shader = Scratch::new(name).compile(name, &b.finish()?, target(profile));
    dxref::assert_valid(std::slice::from_ref(&shader));

    let words = dxrun::map_words(&shader, &words, 2 * results as usize);
    let mut found = words.chunks(2).map(|pair| u64::from(pair[0]) | u64::from(pair[1]) << 32);
    let mut faults = Vec::new();
    for (case, how) in cases.iter().flat_map(|case| [(case, "computed"), (case, "folded")]) {
        let (Data(Numeric { scalar, .. }, expected), found) =
            (&case.expected, found.by_ref().take(case.expected.1.len()).collect::<Vec<_>>());
        let tolerance =
            [(Scalar::F16, 1e-2), (Scalar::F32, 5e-4), (Scalar::F64, 1e-15)].into_iter().find(|it| it.0 == *scalar);
        let is_close = |(&found, &expected): (&u64, &u64)| {
            let (x, y) = (float(*scalar, found), float(*scalar, expected));
            found == expected || tolerance.is_some_and(|(_, tolerance)| (x - y).abs() <= tolerance * y.abs().max(1.0))
        };
        faults.extend((!found.iter().zip(expected).all(is_close)).then(|| format!("{how} {found:x?} for {case:x?}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(())
}

fn takes(op: Op, scalar: Scalar) -> bool {
    op.info().signature.as_ref().is_some_and(|signature| signature.generic.contains(shape(scalar, 1)))
}

fn float_result(op: Op, [x, y, z]: [f64; 3]) -> Option<f64> {
    use Op::*;
    let t = ((z - x) / (y - x)).clamp(0.0, 1.0);
    let exact = [
        (Add, x + y),
        (Sub, x - y),
        (Mul, x * y),
        (Div, x / y),
        (Rem, x % y),
        (TruncRem, x % y),
        (Fmod, x % y),
        (Neg, -x),
    ];
    let common = [
        (Abs, x.abs()),
        (Sign, x.signum()),
        (Min, x.min(y)),
        (Max, x.max(y)),
        (Clamp, x.max(y).min(z)),
        (Saturate, x.clamp(0.0, 1.0)),
        (Mad, x * y + z),
        (Fma, x * y + z),
        (Lerp, x + z * (y - x)),
        (Step, (y >= x).into()),
        (SmoothStep, t * t * (3.0 - 2.0 * t)),
        (Floor, x.floor()),
        (Ceil, x.ceil()),
        (Round, x.round_ties_even()),
        (Trunc, x.trunc()),
        (Fract, x - x.floor()),
    ];
    let transcendental = [
        (Sqrt, x.sqrt()),
        (Rsqrt, 1.0 / x.sqrt()),
        (Exp2, x.exp2()),
        (Log2, x.log2()),
        (Exp, x.exp()),
        (Log, x.ln()),
        (Pow, x.powf(y)),
        (Sin, x.sin()),
        (Cos, x.cos()),
        (Tan, x.tan()),
        (Asin, x.asin()),
        (Acos, x.acos()),
        (Atan, x.atan()),
        (Atan2, x.atan2(y)),
        (Sinh, x.sinh()),
        (Cosh, x.cosh()),
        (Tanh, x.tanh()),
        (Length, x.abs()),
        (Dot, x * y),
    ];
    let found = exact.into_iter().chain(common).chain(transcendental).find(|row| row.0 == op)?.1;
    Some(found).filter(|result| result.is_finite())
}

fn comparison(op: Op, order: std::cmp::Ordering) -> Option<Data> {
    let table = [
        (Op::Equal, order.is_eq()),
        (Op::NotEqual, order.is_ne()),
        (Op::Less, order.is_lt()),
        (Op::LessEqual, order.is_le()),
        (Op::Greater, order.is_gt()),
        (Op::GreaterEqual, order.is_ge()),
    ];
    table.into_iter().find(|row| row.0 == op).map(|(_, holds)| integer(Scalar::Bool, holds.into()))
}

#[test]
fn floats() {
    let inputs = [
        [0.75, -2.5, 1.25],
        [-0.375, 0.5, 0.25],
        [2.5, 1.5, -0.25],
        [-3.5, -1.25, 4.0],
        [0.5, 0.5, 3.0],
        [1.75, 0.0, 1.0],
    ];
    for scalar in [Scalar::F16, Scalar::F32, Scalar::F64] {
        let case = |op: Op, input: [f64; 3]| {
            let expected = float_result(op, input)
                .map(|result| numbers(scalar, &[result]))
                .or_else(|| comparison(op, input[0].total_cmp(&input[1])))?;
            let operands = input.iter().take(op.info().required()).map(|&x| numbers(scalar, &[x])).collect();
            let is_defined = !(op == Op::SmoothStep && input[0] == input[1]);
            is_defined.then_some(Trial { op, operands, expected })
        };
        let ops = Op::ALL.iter().copied().filter(|&op| takes(op, scalar));
        let cases: Vec<_> = ops.flat_map(|op| inputs.into_iter().filter_map(move |input| case(op, input))).collect();
        check(scalar.name(), "cs_6_6 -enable-16bit-types", &cases).unwrap();
    }
}

#[test]
fn doubles_round_exactly_at_any_size() {
    let inputs =
        [0.5 + (1u64 << 51) as f64, -1.5 - (1u64 << 40) as f64, 1e300, -1e-300, 1048576.25, 2097151.75, -0.5, 4.5, 1.0];
    let case = |op, x| Trial {
        op,
        operands: vec![numbers(Scalar::F64, &[x])],
        expected: numbers(Scalar::F64, &[float_result(op, [x; 3]).unwrap()]),
    };
    let cases: Vec<_> =
        [Op::Floor, Op::Ceil, Op::Round, Op::Trunc].into_iter().flat_map(|op| inputs.map(|x| case(op, x))).collect();
    check("double-rounding", "cs_6_0", &cases).unwrap();
}

fn integer_case(op: Op, scalar: Scalar, input: [i128; 3]) -> Option<Trial> {
    use Op::*;
    let (bits, unused) = (scalar.bits(), 128 - scalar.bits());
    let [x, y, z] =
        input.map(|value| if scalar.is_signed() { value << unused >> unused } else { value & ((1 << bits) - 1) });
    let (raw, count) = (x as u128 & ((1 << bits) - 1), y as u32 % bits);
    let own = [
        (Add, x + y),
        (Sub, x - y),
        (Mul, x.wrapping_mul(y)),
        (Div, x / y),
        (Rem, x % y),
        (Neg, -x),
        (Not, !x),
        (And, x & y),
        (Or, x | y),
        (Xor, x ^ y),
        (Shl, x << count),
        (Shr, x >> count),
        (Abs, x.abs()),
        (Sign, x.signum()),
        (Min, x.min(y)),
        (Max, x.max(y)),
        (Clamp, x.max(y).min(z)),
        (Mad, x.wrapping_mul(y).wrapping_add(z)),
        (ReverseBits, (raw.reverse_bits() >> unused) as i128),
    ];
    let highest = 127 - i128::from(if x < 0 { x.leading_ones() } else { x.leading_zeros() });
    let positions = [
        (CountBits, raw.count_ones().into()),
        (FirstBitLow, if x == 0 { -1 } else { x.trailing_zeros().into() }),
        (FirstBitHigh, highest),
    ];
    let find = |table: &[(Op, i128)], scalar| table.iter().find(|row| row.0 == op).map(|row| integer(scalar, row.1));
    let expected = find(&own, scalar).or(find(&positions, Scalar::U32)).or(comparison(op, x.cmp(&y)))?;
    let second = integer(if matches!(op, Shl | Shr) { Scalar::U32 } else { scalar }, y);
    Some(Trial {
        op,
        operands: [integer(scalar, x), second, integer(scalar, z)][..op.info().required()].to_vec(),
        expected,
    })
}

#[test]
fn integers() {
    let inputs = [[29, 5, 11], [-29, 67, 100], [0, -3, 2], [0x1234_5678_9abc_def0, 0x7001, -1], [-1, 35, 7], [7, 7, 7]];
    for scalar in Scalar::ALL.into_iter().filter(|scalar| scalar.is_integer()) {
        let ops = Op::ALL.iter().copied().filter(|&op| takes(op, scalar));
        let cases: Vec<_> =
            ops.flat_map(|op| inputs.into_iter().filter_map(move |input| integer_case(op, scalar, input))).collect();
        check(scalar.name(), "cs_6_6 -enable-16bit-types", &cases).unwrap();
    }
}

#[test]
fn conversions() {
    let pairs = Scalar::ALL.into_iter().flat_map(|from| Scalar::ALL.map(|to| (from, to)));
    let cases = pairs.flat_map(|(from, to)| {
        let is_signed = |scalar: Scalar| scalar.is_signed() || scalar.is_float();
        [0.0, 5.75, if is_signed(from) && is_signed(to) { -300.5 } else { 300.5 }].map(|value: f64| {
            let exact = |scalar: Scalar, value: f64| match scalar {
                Scalar::Bool => (value != 0.0).into(),
                _ if scalar.is_float() => value,
                _ => value.trunc(),
            };
            Trial {
                op: Op::Convert,
                operands: vec![numbers(from, &[exact(from, value)])],
                expected: numbers(to, &[exact(to, exact(from, value))]),
            }
        })
    });
    check("conversions", "cs_6_2 -enable-16bit-types", &cases.collect::<Vec<_>>()).unwrap();
}

#[test]
fn vectors_matrices_and_packed_numbers() {
    use {Op::*, Scalar::*};
    let (f, u) = (|values: &[f64]| numbers(F32, values), |value: u32| integer(U32, value.into()));
    let matrix =
        |size: u8, values: &[f64]| Data(Numeric { scalar: F32, rows: size.into(), columns: size }, f(values).1);
    let shear = [1.0, 0.0, 0.0, 0.0, 2.0, 1.0, 0.0, 0.0, 0.0, 0.0, 4.0, 0.0, 5.0, 6.0, 8.0, 1.0];
    let unshear = [1.0, 0.0, 0.0, 0.0, -2.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.25, 0.0, 7.0, -6.0, -2.0, 1.0];
    let bytes = numbers(I32, &[-200.0, -1.0, 130.0, 300.0]);
    let table = [
        (Length, vec![f(&[3.0, 4.0, 12.0])], f(&[13.0])),
        (Normalize, vec![f(&[3.0, -4.0])], f(&[0.6, -0.8])),
        (Cross, vec![f(&[1.0, 2.0, 3.0]), f(&[4.0, 5.0, 6.0])], f(&[-3.0, 6.0, -3.0])),
        (Reflect, vec![f(&[1.0, -2.0]), f(&[0.0, 1.0])], f(&[1.0, 2.0])),
        (Refract, vec![f(&[0.8, -0.6]), f(&[0.0, 1.0]), f(&[0.75])], f(&[0.6, -0.8])),
        (Refract, vec![f(&[0.8, -0.6]), f(&[0.0, 1.0]), f(&[1.5])], f(&[0.0, 0.0])),
        (Atan2, vec![f(&[0.0]), f(&[-1.0])], f(&[PI])),
        (Pow, vec![f(&[3.0]), f(&[2.0])], f(&[9.0])),
        (Determinant, vec![matrix(4, &shear)], f(&[4.0])),
        (Inverse, vec![matrix(4, &shear)], matrix(4, &unshear)),
        (Inverse, vec![matrix(2, &[1.0, 2.0, 3.0, 4.0])], matrix(2, &[-2.0, 1.0, 1.5, -0.5])),
        (IsNan, vec![f(&[f64::NAN, 1.0])], numbers(Bool, &[1.0, 0.0])),
        (IsInf, vec![f(&[f64::NEG_INFINITY, 1.0])], numbers(Bool, &[1.0, 0.0])),
        (IsFinite, vec![f(&[f64::INFINITY, f64::NAN, 1.0])], numbers(Bool, &[0.0, 0.0, 1.0])),
        (InsertBits, vec![u(8), u(4), u(0x1ab), u(0xffff_0000)], u(0xffff_0ab0)),
        (
            Msad,
            [0x0700_0000_0a00_0305, 0x0100_0000_0109_0501, 1 << 40].map(|it| integer(U64, it)).into(),
            integer(U64, (1 << 40) + 21),
        ),
        (Msad, vec![u(0x0a00_0305), u(0x0109_0501), u(100)], u(115)),
        (ToHalfBits, vec![f(&[-1.5])], u(0xbe00)),
        (FromHalfBits, vec![u(0x1234_3e00)], f(&[1.5])),
        (Dot2Add, vec![f(&[1.0]), numbers(F16, &[2.0, 3.0]), numbers(F16, &[4.0, -5.0])], f(&[-6.0])),
        (Dot4AddSigned, vec![integer(I32, 1), u(0xff02_0304), u(0x0501_0101)], integer(I32, 5)),
        (Dot4AddUnsigned, vec![u(1), u(0xff02_0304), u(0x0501_0101)], u(1285)),
        (Pack4x8, vec![bytes.clone()], u(0x2c82_ff38)),
        (Pack4x8Unsigned, vec![bytes.clone()], u(0xff82_0000)),
        (Pack4x8Signed, vec![bytes], u(0x7f7f_ff80)),
        (Unpack4x8, vec![u(0x80ff_7f01)], numbers(I16, &[1.0, 127.0, -1.0, -128.0])),
        (Unpack4x8, vec![u(0x80ff_7f01)], numbers(U32, &[1.0, 127.0, 255.0, 128.0])),
        (Bitcast, vec![numbers(F16, &[1.5, -2.0])], u(0xc000_3e00)),
        (Bitcast, vec![numbers(F64, &[-2.5])], numbers(U16, &[0.0, 0.0, 0.0, 0xc004.into()])),
        (Bitcast, vec![numbers(U32, &[0.0, 0x4004_0000.into()])], numbers(F64, &[2.5])),
        (Bitcast, vec![integer(I64, -2)], numbers(I32, &[-2.0, -1.0])),
    ];
    check(
        "vectors",
        "cs_6_6 -enable-16bit-types",
        &table.map(|(op, operands, expected)| Trial { op, operands, expected }),
    )
    .unwrap();
}
