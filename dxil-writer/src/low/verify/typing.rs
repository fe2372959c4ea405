//! The number and types of each instruction's operands.

use arrayvec::ArrayVec;
use dixel_spec::bitcode::{BinaryOp, CastOp, Predicate};

use super::{Check, require};
use crate::low::{Function, Mark, Module, Op, Ty, TypeData, Types, Val};

pub fn check(module: &Module, function: &Function, value: Val) -> Check {
    let inst = &module[value];
    require(inst.has_operands(), "it is no instruction")?;
    let operands = module.operands_of(inst);
    // Only calls, phis and switches have more operands, and theirs are checked one by one.
    let types: ArrayVec<Ty, 4> = operands.iter().take(4).map(|&operand| module[operand].ty).collect();
    let is_label = |operand: &Val| module[*operand].op == Op::Label;
    let pointee = |pointer| module.types.pointee(pointer).0;
    let (types, result) = by_component(&module.types, inst.op, types, inst.ty);
    let fits = match (inst.op, &types[..]) {
        (Op::Binary(op), &[a, b]) => a == result && b == result && (is_integer(a) || a.is_float() && takes_floats(op)),
        (Op::Cast(op), &[from]) => can_cast(&module.types, op, from, result),
        (Op::Compare(predicate), &[a, b]) => {
            let compares_floats = (predicate as u8) < Predicate::Eq as u8;
            a == b && result == Ty::I1 && if compares_floats { a.is_float() } else { is_integer(a) }
        }
        (Op::Select, &[a, b, condition]) => a == result && b == result && result != Ty::VOID && condition == Ty::I1,
        (Op::ExtractValue(index), &[whole]) => members(&module.types, whole).get(usize::from(index)) == Some(&result),
        (Op::ExtractElement, &[vector, index]) => lane(&module.types, vector) == Some(result) && is_integer(index),
        (Op::InsertElement, &[vector, element, index]) => {
            vector == result && lane(&module.types, vector) == Some(element) && is_integer(index)
        }
        (Op::ShuffleVector, &[a, b, mask]) => a == result && b == result && lane(&module.types, mask) == Some(Ty::I32),
        (Op::Phi, [_, ..]) => {
            let is_input =
                |pair: &[Val]| matches!(pair, [input, label] if module[*input].ty == result && is_label(label));
            result != Ty::VOID && operands.chunks(2).all(is_input)
        }
        (Op::Alloca, &[Ty::I32]) => pointee(result) != Ty::VOID && module.as_bits(operands[0]) == Some(1),
        (Op::Load, &[pointer]) => pointee(pointer) == result && result != Ty::VOID,
        (Op::Store, &[pointer, stored]) => pointee(pointer) == stored && stored != Ty::VOID && result == Ty::VOID,
        (Op::Gep, &[base, Ty::I32, ..]) => {
            let (whole, space) = module.types.pointee(base);
            let part = operands[2..].iter().try_fold(whole, |ty, &index| step(module, ty, index));
            whole != Ty::VOID && part.map(|part| (part, space)) == Some(module.types.pointee(result))
        }
        (Op::Atomic(_), &[pointer, given]) => pointee(pointer) == given && is_integer(given) && result == given,
        (Op::CompareExchange, &[pointer, expected, new]) => {
            pointee(pointer) == new && expected == new && members(&module.types, result) == [new, Ty::I1]
        }
        (Op::Call(op), [_, Ty::I32, ..]) => {
            module.as_u32(operands[1]) == Some(op.info().opcode)
                && can_call(module, operands[0], result, &operands[1..])
        }
        (Op::CallImport, [_, ..]) => can_call(module, operands[0], result, &operands[1..]),
        (Op::Branch, [_]) => is_label(&operands[0]),
        (Op::Branch, [_, _, Ty::I1]) => operands[..2].iter().all(is_label),
        (Op::Switch, &[selector, _, ..]) => {
            is_integer(selector) && is_label(&operands[1]) && are_cases(module, selector, &operands[2..])
        }
        (Op::Return, []) => signature(module, function)[0] == Ty::VOID,
        (Op::Return, &[returned]) => signature(module, function)[0] == returned && returned != Ty::VOID,
        (Op::Unreachable, []) => true,
        _ => false,
    };
    require(fits, "its operands or its result do not fit it")?;
    let may_be_fast = matches!(inst.op, Op::Binary(_) | Op::Compare(_)) && types[0].is_float();
    require(inst.mark != Mark::Fast || may_be_fast, "only float arithmetic can be fast")
}

/// Arithmetic on vectors of one length is checked as that on their components.
fn by_component(all: &Types, op: Op, operands: ArrayVec<Ty, 4>, result: Ty) -> (ArrayVec<Ty, 4>, Ty) {
    let (Op::Binary(_) | Op::Cast(_) | Op::Compare(_) | Op::Select, Some(TypeData::Vector(element, length))) =
        (op, all.get(result))
    else {
        return (operands, result);
    };
    let component = |ty| match all.get(ty) {
        Some(TypeData::Vector(element, own)) if own == length => element,
        _ => Ty::VOID,
    };
    (operands.into_iter().map(component).collect(), element)
}

fn is_integer(ty: Ty) -> bool {
    (Ty::I1..=Ty::I64).contains(&ty)
}

fn takes_floats(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Div | BinaryOp::Rem)
}

fn can_cast(types: &Types, op: CastOp, from: Ty, to: Ty) -> bool {
    let (are_integers, are_floats) = (is_integer(from) && is_integer(to), from.is_float() && to.is_float());
    match op {
        CastOp::Trunc => are_integers && to.bits() < from.bits(),
        CastOp::ZExt | CastOp::SExt => are_integers && to.bits() > from.bits(),
        CastOp::FloatTrunc => are_floats && to.bits() < from.bits(),
        CastOp::FloatExt => are_floats && to.bits() > from.bits(),
        CastOp::FloatToUnsigned | CastOp::FloatToSigned => from.is_float() && is_integer(to),
        CastOp::UnsignedToFloat | CastOp::SignedToFloat => is_integer(from) && to.is_float(),
        CastOp::Bitcast => match (types.get(from), types.get(to)) {
            (Some(TypeData::Pointer(_, old_space)), Some(TypeData::Pointer(_, new_space))) => old_space == new_space,
            (None, None) => from != Ty::VOID && to != Ty::VOID && from.bits() == to.bits(),
            _ => false,
        },
    }
}

/// Nothing, unless it is a struct.
fn members(types: &Types, ty: Ty) -> &[Ty] {
    if let Some(TypeData::Struct { members, .. }) = types.get(ty) { types.list(members) } else { &[] }
}

fn lane(types: &Types, ty: Ty) -> Option<Ty> {
    if let Some(TypeData::Vector(element, _)) = types.get(ty) { Some(element) } else { None }
}

/// The part of a `ty` that one index of an element pointer selects.
fn step(module: &Module, ty: Ty, index: Val) -> Option<Ty> {
    match module.types.get(ty)? {
        TypeData::Array(element, _) | TypeData::Vector(element, _) => is_integer(module[index].ty).then_some(element),
        _ => members(&module.types, ty).get(module.as_u32(index)? as usize).copied(),
    }
}

/// The result, then the parameters.
fn signature<'a>(module: &'a Module, function: &Function) -> &'a [Ty] {
    let Some(TypeData::Function(signature)) = module.types.get(function.ty) else {
        unreachable!("a function has a function type")
    };
    module.types.list(signature)
}

fn can_call(module: &Module, callee: Val, result: Ty, arguments: &[Val]) -> bool {
    let given = std::iter::once(result).chain(arguments.iter().map(|&argument| module[argument].ty));
    module[callee].op == Op::Function && given.eq(signature(module, module.function(callee)).iter().copied())
}

/// Whether these are pairs of a constant and a label.
fn are_cases(module: &Module, selector: Ty, cases: &[Val]) -> bool {
    cases.chunks(2).all(|pair| match *pair {
        [number, label] => {
            (module[number].op, module[number].ty, module[label].op) == (Op::Number, selector, Op::Label)
        }
        _ => false,
    })
}
