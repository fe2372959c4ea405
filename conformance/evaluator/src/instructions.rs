//! LLVM's instructions, other than control flow.

use std::cmp::Ordering;

use dixel_spec::bitcode::BinaryOp;
use dixel_validator_shim::module::{Cast, InstId, Op};

use crate::{
    machine::{Machine, Result, unsupported},
    number::{Doubt, Number, Rigour, mask},
    real::{Real, encode},
    value::Value,
};

/// The operations of `atomicrmw`, in the order of their codes.
#[derive(Clone, Copy)]
pub enum Update {
    Exchange,
    Binary(BinaryOp),
    Nand,
    Max { is_signed: bool },
    Min { is_signed: bool },
}

impl Update {
    const BY_LLVM_CODE: [Self; 11] = [
        Self::Exchange,
        Self::Binary(BinaryOp::Add),
        Self::Binary(BinaryOp::Sub),
        Self::Binary(BinaryOp::And),
        Self::Nand,
        Self::Binary(BinaryOp::Or),
        Self::Binary(BinaryOp::Xor),
        Self::Max { is_signed: true },
        Self::Min { is_signed: true },
        Self::Max { is_signed: false },
        Self::Min { is_signed: false },
    ];

    pub fn apply(self, old: Number, operand: Number) -> Number {
        match self {
            Self::Exchange => operand,
            Self::Binary(op) => old.binary(op, operand),
            Self::Nand => old.binary(BinaryOp::And, operand).inverted(),
            Self::Max { is_signed } => old.is_below(operand, is_signed).select(operand, old),
            Self::Min { is_signed } => old.is_below(operand, is_signed).select(old, operand),
        }
    }
}

/// Applies a function to scalars, or to each lane of vectors.
fn lanewise<const N: usize>(operands: [&Value; N], function: impl Fn([Number; N]) -> Number) -> Result<Value> {
    let at = |lane: usize| -> Result<Number> {
        let mut numbers = [Number::truth(false); N];
        for (number, operand) in numbers.iter_mut().zip(operands) {
            *number = if let Value::Aggregate(lanes) = operand { lanes[lane].number()? } else { operand.number()? };
        }
        Ok(function(numbers))
    };
    match operands[N - 1] {
        Value::Aggregate(lanes) => (0..lanes.len()).map(at).collect(),
        _ => at(0).map(Value::Number),
    }
}

fn rigour(flags: u8) -> Rigour {
    if flags == 0 { Rigour::Precise } else { Rigour::Fast }
}

pub fn float_binary(op: BinaryOp, rigour: Rigour, a: Number, b: Number) -> Number {
    let (x, y, width) = (Real::operand(a), Real::operand(b), a.width);
    let result = match op {
        BinaryOp::Add => x.plus(y, width),
        BinaryOp::Sub => x.plus(y.negated(), width),
        BinaryOp::Mul => x.times(y, width),
        BinaryOp::Div => x.over(y, width),
        _ => x.remainder(y),
    };
    // Fast math takes it that there are no NaNs, and so `x * 0` is 0.
    let is_open = rigour == Rigour::Fast && result.value.is_nan();
    let result = if is_open { Real::unsure(result.value) } else { result };
    result.into_number(width, rigour, &[a, b])
}

/// The predicate's bits say whether it holds for equal, greater, less and unordered operands.
fn float_compare(predicate: u8, rigour: Rigour, a: Number, b: Number) -> Number {
    let (x, y) = (Real::operand(a), Real::operand(b));
    let order = x.value.partial_cmp(&y.value);
    let bit = match order {
        Some(Ordering::Equal) => 1,
        Some(Ordering::Greater) => 2,
        Some(Ordering::Less) => 4,
        None => 8,
    };
    // LLVM drops the flags of a comparison that it rewrites, so their lack proves nothing.
    let own = if rigour == Rigour::Precise { Rigour::Untouched } else { rigour };
    let result = Number { rigour: own.max(a.rigour).max(b.rigour), ..Number::truth(predicate & bit != 0) };
    if a.undefined | b.undefined != 0 {
        result.doubted(Doubt::Undefined)
    } else if x.may_tie(y) || (order.is_none() && rigour == Rigour::Fast) {
        result.doubted(Doubt::Unsure)
    } else {
        result
    }
}

fn integer_compare(predicate: u8, a: Number, b: Number) -> Number {
    let is_signed = predicate >= 38;
    match predicate {
        32 => a.equals(b),
        33 => a.equals(b).inverted(),
        34 | 38 => b.is_below(a, is_signed),
        35 | 39 => a.is_below(b, is_signed).inverted(),
        36 | 40 => a.is_below(b, is_signed),
        _ => b.is_below(a, is_signed).inverted(),
    }
}

/// It saturates, as in Direct3D.
fn float_to_integer(source: Number, width: u32, is_signed: bool) -> Number {
    let most = i128::from(mask(width) >> u32::from(is_signed));
    let least = if is_signed { -most - 1 } else { 0 };
    let convert = |value: f64| (value as i128).clamp(least, most) as u64;
    let real = Real::of(source);
    let mut result = Number { rigour: source.rigour, ..Number::new(width, convert(real.value)) };
    if real.error != 0.0 {
        let [low, high] = real.ends().map(convert);
        result.unsure = u64::MAX.checked_shr((low ^ high).leading_zeros()).unwrap_or(0) & mask(width);
    }
    if source.undefined == 0 { result } else { result.doubted(Doubt::Undefined) }
}

pub fn integer_to_float(source: Number, width: u32, is_signed: bool) -> Number {
    let source = source.settled();
    let value = if is_signed { source.signed() as f64 } else { source.bits as f64 };
    let real = Real { value, error: source.unsure as f64 };
    Number { unsure: 0, ..real.into_number(width, Rigour::Untouched, &[source]) }
}

pub fn float_resized(source: Number, width: u32) -> Number {
    let real = Real::operand(source);
    let result = real.into_number(width, Rigour::Untouched, &[source]);
    // Direct3D may round a half towards zero, so what is too large is not surely infinite.
    let overflows = real.value.is_finite() && result.bits & mask(width - 1) == encode(width, f64::INFINITY);
    if overflows { result.doubted(Doubt::Unsure) } else { result }
}

fn cast(cast: Cast, source: Number, width: u32) -> Number {
    match cast {
        Cast::SExt => source.sign_extended(width),
        Cast::FloatToUnsigned | Cast::FloatToSigned => float_to_integer(source, width, cast == Cast::FloatToSigned),
        Cast::UnsignedToFloat | Cast::SignedToFloat => integer_to_float(source, width, cast == Cast::SignedToFloat),
        Cast::FloatTrunc | Cast::FloatExt => float_resized(source, width),
        _ => source.resized(width),
    }
}

fn with_member(whole: &Value, index: usize, member: &Value) -> Result<Option<Value>> {
    let mut members = whole.members()?.to_vec();
    let Some(old) = members.get_mut(index) else { return Ok(None) };
    *old = member.clone();
    Ok(Some(Value::Aggregate(members.into())))
}

impl Machine<'_> {
    pub fn compute(&mut self, id: InstId) -> Result<Value> {
        let (program, module) = (self.program, self.program.module);
        let inst = &module[id];
        let operands = &module[inst.operands];
        let operand = |index: usize| self.value(operands[index]);
        let is_float = || module.types.scalar(module[operands[0]].ty).is_float();
        match inst.op {
            Op::Binary { op, flags } if is_float() => {
                lanewise([operand(0), operand(1)], |[a, b]| float_binary(op, rigour(flags), a, b))
            }
            Op::Binary { op, .. } => lanewise([operand(0), operand(1)], |[a, b]| a.binary(op, b)),
            Op::Compare { predicate, flags } if is_float() => {
                lanewise([operand(0), operand(1)], |[a, b]| float_compare(predicate, rigour(flags), a, b))
            }
            Op::Compare { predicate, .. } => {
                lanewise([operand(0), operand(1)], |[a, b]| integer_compare(predicate, a, b))
            }
            Op::Cast(kind) => match module.types.scalar(inst.ty).bits() {
                0 => Ok(operand(0).clone()),
                width => lanewise([operand(0)], |[source]| cast(kind, source, width)),
            },
            Op::Select if module.types.scalar(inst.ty).bits() == 0 => {
                let condition = operand(0).number()?;
                Ok(operand(if condition.bits == 0 { 2 } else { 1 }).clone().doubted(condition.doubt()))
            }
            Op::Select => lanewise([operand(0), operand(1), operand(2)], |[truth, yes, no]| truth.select(yes, no)),
            Op::ExtractValue(index) => Ok(operand(0).members()?[index as usize].clone()),
            Op::InsertValue(index) => {
                Ok(with_member(operand(0), index as usize, operand(1))?.unwrap_or(Value::Nothing))
            }
            Op::ExtractElement => {
                let index = operand(1).number()?;
                let lane = operand(0).members()?.get(index.bits as usize).cloned();
                Ok(lane.unwrap_or_else(|| program.undefined(inst.ty)).doubted(index.doubt()))
            }
            Op::InsertElement => {
                let index = operand(2).number()?;
                let vector = with_member(operand(0), index.bits as usize, operand(1))?;
                Ok(vector.unwrap_or_else(|| program.undefined(inst.ty)).doubted(index.doubt()))
            }
            Op::Shuffle => {
                let lanes = [operand(0).members()?, operand(1).members()?].concat();
                let pick = |index: Number| lanes[index.bits as usize % lanes.len()].clone().doubted(index.doubt());
                operand(2).members()?.iter().map(|index| index.number().map(pick)).collect()
            }
            Op::Gep { .. } => {
                let values: Vec<_> = (0..operands.len()).map(|index| operand(index).clone()).collect();
                program.layouts.element_pointer(module, operands[0], &values)
            }
            Op::Alloca { .. } => {
                let contents = program.undefined(module[inst.ty].pointee().expect("an alloca gives a pointer"));
                Ok(Value::Pointer(self.allocate(&contents)))
            }
            Op::Load { .. } => Ok(self.load(operand(0).pointer()?, inst.ty)),
            Op::Store { .. } => {
                let (value, pointer) = (operand(0).clone(), operand(1).pointer()?);
                self.store(pointer, &value);
                Ok(Value::Nothing)
            }
            Op::Atomic { op, .. } => {
                let (pointer, argument) = (operand(0).pointer()?, operand(1).number()?);
                let old = self.load(pointer, inst.ty).number()?;
                self.store(pointer, &Update::BY_LLVM_CODE[usize::from(op)].apply(old, argument).into());
                Ok(old.into())
            }
            Op::CompareExchange { .. } => {
                let (pointer, expected, new) = (operand(0).pointer()?, operand(1).number()?, operand(2).number()?);
                let old = self.load(pointer, module[operands[1]].ty).number()?;
                let matches = old.equals(expected);
                self.store(pointer, &matches.select(new, old).into());
                Ok(Value::from_iter([old, matches]))
            }
            Op::Fence(_) => Ok(Value::Nothing),
            Op::Call { callee, .. } => self.call_declaration(callee, id),
            Op::Phi | Op::Return | Op::Branch | Op::Switch | Op::Unreachable => unsupported("a misplaced phi"),
        }
    }
}
