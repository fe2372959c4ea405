//! LLVM's instructions, folded where they can be.

use dixel_spec::bitcode::{BinaryOp, CastOp, Predicate};

use super::{AddressSpace, Builder, Mark, Op, Precision, Ty, Val};

impl Builder {
    fn arithmetic_mark(&self, ty: Ty) -> Mark {
        if ty.is_float() && self.precision == Precision::Relaxed { Mark::Fast } else { Mark::None }
    }

    pub fn binary(&mut self, op: BinaryOp, a: Val, b: Val) -> Val {
        let commutes = matches!(op, BinaryOp::Add | BinaryOp::Mul | BinaryOp::And | BinaryOp::Or | BinaryOp::Xor);
        // A constant goes on the right, and otherwise the newer operand, so that equal results look equal.
        let (left, right) = (&self[a], &self[b]);
        let (ty, is_left_known, is_right_known) = (left.ty, left.op == Op::Number, right.op == Op::Number);
        let ordered = |is_swapped: bool| if commutes && is_swapped { [b, a] } else { [a, b] };
        let operands = if is_left_known || is_right_known || a == b {
            let [a, b] = ordered(is_left_known && (!is_right_known || a > b));
            if let Some(folded) = self.fold_binary(op, a, b) {
                return folded;
            }
            [a, b]
        } else {
            ordered(a > b)
        };
        self.share(Op::Binary(op), self.arithmetic_mark(ty), ty, &operands)
    }

    /// A binary operation with a constant of the type of `a`.
    pub fn binary_with(&mut self, op: BinaryOp, a: Val, constant: impl Into<f64>) -> Val {
        let ty = self[a].ty;
        let b = self.nearest(ty, constant.into());
        self.binary(op, a, b)
    }

    pub fn add(&mut self, a: Val, b: Val) -> Val {
        self.binary(BinaryOp::Add, a, b)
    }

    pub fn sub(&mut self, a: Val, b: Val) -> Val {
        self.binary(BinaryOp::Sub, a, b)
    }

    pub fn mul(&mut self, a: Val, b: Val) -> Val {
        self.binary(BinaryOp::Mul, a, b)
    }

    pub fn neg(&mut self, x: Val) -> Val {
        let ty = self[x].ty;
        let zero = self.nearest(ty, -0.0);
        self.sub(zero, x)
    }

    pub fn not(&mut self, x: Val) -> Val {
        self.binary_with(BinaryOp::Xor, x, -1)
    }

    pub fn compare(&mut self, predicate: Predicate, a: Val, b: Val) -> Val {
        let mark = self.arithmetic_mark(self[a].ty);
        self.fold_compare(predicate, a, b).unwrap_or_else(|| self.pure(Op::Compare(predicate), mark, Ty::I1, &[a, b]))
    }

    /// A comparison with a constant of the type of `a`.
    pub fn compare_with(&mut self, predicate: Predicate, a: Val, constant: impl Into<f64>) -> Val {
        let ty = self[a].ty;
        let b = self.nearest(ty, constant.into());
        self.compare(predicate, a, b)
    }

    pub fn cast(&mut self, op: CastOp, value: Val, ty: Ty) -> Val {
        self.fold_cast(op, value, ty).unwrap_or_else(|| self.pure(Op::Cast(op), Mark::None, ty, &[value]))
    }

    /// An integer at another width.
    pub fn resize(&mut self, value: Val, ty: Ty, signed: bool) -> Val {
        let widen = if signed { CastOp::SExt } else { CastOp::ZExt };
        self.cast(if ty.bits() < self[value].ty.bits() { CastOp::Trunc } else { widen }, value, ty)
    }

    pub fn select(&mut self, condition: Val, if_true: Val, if_false: Val) -> Val {
        self.fold_select(condition, if_true, if_false)
            .unwrap_or_else(|| self.pure(Op::Select, Mark::None, self[if_true].ty, &[if_true, if_false, condition]))
    }

    #[inline(never)]
    pub fn extract(&mut self, aggregate: Val, index: u32) -> Val {
        let ty = self.types.element(self[aggregate].ty, index);
        self.share(Op::ExtractValue(index as u8), Mark::None, ty, &[aggregate])
    }

    pub fn alloca(&mut self, ty: Ty) -> Val {
        let (pointer, one) = (self.types.pointer(ty, AddressSpace::Default), self.i32(1));
        self.hoisted(|builder| builder.effect(Op::Alloca, pointer, &[one]))
    }

    /// A pointer to a part of what `base` points to.
    pub fn gep(&mut self, base: Val, path: &[Val], mark: Mark) -> Val {
        if path.is_empty() {
            return base;
        }
        let (whole, space) = self.types.pointee(self[base].ty);
        let part = path.iter().fold(whole, |ty, &index| self.types.element(ty, self.as_u32(index).unwrap_or(0)));
        let (ty, zero) = (self.types.pointer(part, space), self.i32(0));
        match *path {
            [index] => self.pure(Op::Gep, mark, ty, &[base, zero, index]),
            _ => self.pure(Op::Gep, mark, ty, &[&[base, zero], path].concat()),
        }
    }

    pub fn load(&mut self, pointer: Val) -> Val {
        self.effect(Op::Load, self.types.pointee(self[pointer].ty).0, &[pointer])
    }

    pub fn store(&mut self, pointer: Val, value: Val) -> Val {
        self.has_stores = true;
        self.effect(Op::Store, Ty::VOID, &[pointer, value])
    }
}
