//! Expressions, variant by variant.

use std::borrow::Cow;

use dixel_ir::{Literal, Result, Scalar, Type, Value, bail};
use naga::{Arena, ArraySize, Expression, Handle, TypeInner};

use crate::{
    rays::NO_PIPELINES,
    translator::{Term, Translator},
};

impl<'a> Translator<'a> {
    pub fn literal(&self, literal: naga::Literal) -> Result<Value> {
        let bits = match literal {
            naga::Literal::F64(value) => value.to_bits(),
            naga::Literal::F32(value) => value.to_bits().into(),
            naga::Literal::F16(value) => value.to_bits().into(),
            naga::Literal::U16(value) => value.into(),
            naga::Literal::I16(value) => value as u64,
            naga::Literal::U32(value) => value.into(),
            naga::Literal::I32(value) => value as u64,
            naga::Literal::U64(value) => value,
            naga::Literal::I64(value) | naga::Literal::AbstractInt(value) => value as u64,
            naga::Literal::Bool(value) => value.into(),
            naga::Literal::AbstractFloat(value) => value.to_bits(),
        };
        Ok(Literal::from_bits(self.scalar(literal.scalar())?, bits).into())
    }

    /// An expression that naga has evaluated, whether or not a statement has emitted it.
    pub fn constant(&mut self, arena: &Arena<Expression>, handle: Handle<Expression>) -> Result<Value> {
        match arena[handle] {
            Expression::Literal(literal) => self.literal(literal),
            Expression::Constant(constant) => {
                self.constant(&self.module.global_expressions, self.module.constants[constant].init)
            }
            Expression::ZeroValue(ty) => self.ty(ty).and_then(|ty| self.b.zero(ty)),
            Expression::Compose { ty, ref components } => {
                let parts = components.iter().map(|&part| self.constant(arena, part)).collect::<Result<Vec<_>>>()?;
                self.ty(ty).and_then(|ty| self.b.construct(ty, &parts))
            }
            Expression::Splat { size, value } => {
                self.constant(arena, value).and_then(|value| self.splat(value, size.into()))
            }
            _ => bail!("naga has left this constant expression unevaluated"),
        }
    }

    pub fn splat(&mut self, value: Value, length: u32) -> Result<Value> {
        self.b.construct(self.b.shape(value)?.ty().vector(length), &[value])
    }

    pub fn result_type(&mut self, handle: Handle<Expression>) -> Result<Type> {
        match self.info[handle].ty.handle() {
            Some(ty) => self.ty(ty),
            None => self.ty_of(self.inner(handle), None),
        }
    }

    pub fn expression(&mut self, handle: Handle<Expression>) -> Result<Term> {
        let expressions = &self.function.expressions;
        self.at(expressions.get_span(handle));
        let value = match expressions[handle] {
            Expression::Literal(_) | Expression::Constant(_) | Expression::ZeroValue(_) | Expression::Override(_) => {
                self.constant(expressions, handle)
            }
            Expression::GlobalVariable(global) => return self.global(global),
            Expression::Access { base, index } => return self.access(base, index),
            Expression::AccessIndex { base, index } => return self.access_member(base, index),
            Expression::Compose { ty, ref components } => {
                let parts = self.arguments(components)?;
                self.ty(ty).and_then(|ty| self.b.construct(ty, &parts))
            }
            Expression::Splat { size, value } => self.splat(self.value(value)?, size.into()),
            Expression::Swizzle { size, vector, pattern } => {
                self.b.swizzle(self.value(vector)?, &pattern.map(|component| component as u32)[..size as usize])
            }
            Expression::Load { pointer } => match self.atomic_scalar(pointer)? {
                Some(scalar) => self.atomic_load(pointer, scalar),
                None => self.load(pointer, handle),
            },
            Expression::ImageSample { .. } | Expression::ImageLoad { .. } | Expression::ImageQuery { .. } => {
                self.image(handle)
            }
            Expression::Unary { op, expr } => self.unary(op, self.value(expr)?),
            Expression::Binary { op, left, right } => self.binary(op, self.value(left)?, self.value(right)?),
            Expression::Select { condition, accept, reject } => {
                self.b.select(self.value(condition)?, self.value(accept)?, self.value(reject)?)
            }
            Expression::Derivative { axis, ctrl, expr } => self.derivative(axis, ctrl, self.value(expr)?),
            Expression::Relational { fun, argument } => self.relational(fun, self.value(argument)?),
            Expression::Math { fun, arg, arg1, arg2, arg3 } => {
                let [x, y, z, w] = [None, arg1, arg2, arg3].map(|other| self.value(other.unwrap_or(arg)));
                let (arguments, ty) = ([x?, y?, z?, w?], self.result_type(handle)?);
                self.math(fun, arguments, ty)
            }
            Expression::As { expr, target } => self.conversion(self.value(expr)?, self.inner(expr).scalar(), target),
            Expression::Bitcast { expr, ty } => self.ty(ty).and_then(|ty| self.b.bitcast(ty, self.value(expr)?)),
            Expression::ArrayLength(array) => match self.terms[array.index()] {
                Term::Buffer(pointer) => self.array_length(pointer, &self.pointee(array)),
                _ => bail!("only an array in a storage buffer has a length to ask for"),
            },
            Expression::RayQueryGetIntersection { query, committed } => {
                let ty = self.result_type(handle)?;
                self.intersection(query, committed, ty)
            }
            Expression::FunctionArgument(_)
            | Expression::LocalVariable(_)
            | Expression::CallResult(_)
            | Expression::AtomicResult { .. }
            | Expression::WorkGroupUniformLoadResult { .. }
            | Expression::RayQueryProceedResult
            | Expression::SubgroupBallotResult
            | Expression::SubgroupOperationResult { .. } => return Ok(self.terms[handle.index()]),
            Expression::RayQueryVertexPositions { .. } => {
                bail!("shader models up to 6.8 cannot return a hit's vertices")
            }
            Expression::HitObjectQuery { .. } => bail!("{NO_PIPELINES}"),
            Expression::CooperativeLoad { .. } | Expression::CooperativeMultiplyAdd { .. } => {
                bail!("shader models up to 6.8 have no cooperative matrices")
            }
        };
        value.map(Term::Value)
    }

    /// The type that an expression points to, or its own type if it is no pointer.
    pub fn pointee(&self, handle: Handle<Expression>) -> Cow<'a, TypeInner> {
        match *self.inner(handle) {
            TypeInner::Pointer { base, .. } => Cow::Borrowed(&self.module.types[base].inner),
            TypeInner::ValuePointer { size: Some(size), scalar, .. } => Cow::Owned(TypeInner::Vector { size, scalar }),
            TypeInner::ValuePointer { size: None, scalar, .. } => Cow::Owned(TypeInner::Scalar(scalar)),
            ref value => Cow::Borrowed(value),
        }
    }

    pub fn load(&mut self, pointer: Handle<Expression>, result: Handle<Expression>) -> Result<Value> {
        match self.terms[pointer.index()] {
            Term::Buffer(address) => {
                self.result_type(result).and_then(|ty| self.load_from_buffer(address, &self.pointee(pointer), ty))
            }
            _ => self.b.load(self.value(pointer)?),
        }
    }

    fn pick(&mut self, base: Handle<Expression>, index: Value) -> Result<Term> {
        let (whole, is_pointer) = (self.value(base)?, self.inner(base).pointer_space().is_some());
        if is_pointer { self.b.access(whole, index) } else { self.b.extract(whole, index) }.map(Term::Value)
    }

    fn access_member(&mut self, base: Handle<Expression>, index: u32) -> Result<Term> {
        match self.terms[base.index()] {
            Term::Buffer(pointer) => self.buffer_member(pointer, &self.pointee(base), index).map(Term::Buffer),
            Term::BindingArray(array) => self.bound(array, Some((index.into(), false))),
            _ => self.pick(base, index.into()),
        }
    }

    fn access(&mut self, base: Handle<Expression>, index: Handle<Expression>) -> Result<Term> {
        let is_non_uniform = self.info[index].uniformity.non_uniform_result.is_some();
        let (index, composite) = (self.b.cast(self.value(index)?, Scalar::U32)?, self.pointee(base));
        match self.terms[base.index()] {
            Term::BindingArray(array) => self.bound(array, Some((index, is_non_uniform))),
            Term::Buffer(pointer) => {
                let index = if pointer.restricts_indexing { self.restrict(index, &composite)? } else { index };
                self.buffer_element(pointer, &composite, index).map(Term::Buffer)
            }
            _ => self.restrict(index, &composite).and_then(|index| self.pick(base, index)),
        }
    }

    fn restrict(&mut self, index: Value, composite: &TypeInner) -> Result<Value> {
        let length = match *composite {
            _ if !self.options.restrict_indexing => return Ok(index),
            TypeInner::Vector { size, .. } | TypeInner::Matrix { columns: size, .. } => size.into(),
            TypeInner::Array { size: ArraySize::Constant(length), .. } => length.get(),
            _ => return Ok(index),
        };
        self.b.min(index, length - 1)
    }
}
