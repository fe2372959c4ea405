//! Atomic operations, and loads and stores of atomic types.

use dixel_ir::{Result, Scalar, Type, Value};
use naga::{AddressSpace, AtomicFunction, Expression, Handle, ShaderStage, StorageAccess, TypeInner};

use crate::translator::{Term, Translator};

impl Translator<'_> {
    /// The scalar behind a pointer, if other invocations may be changing it.
    pub fn atomic_scalar(&self, pointer: Handle<Expression>) -> Result<Option<Scalar>> {
        let is_writable = match self.inner(pointer).pointer_space() {
            Some(AddressSpace::Storage { access }) => access.contains(StorageAccess::STORE),
            Some(AddressSpace::TaskPayload) => self.has_stage(ShaderStage::Task),
            space => space == Some(AddressSpace::WorkGroup),
        };
        match *self.pointee(pointer) {
            TypeInner::Atomic(scalar) if is_writable => self.scalar(scalar).map(Some),
            _ => Ok(None),
        }
    }

    /// An atomic load orders nothing, but the operation that stands for it would never be removed.
    pub fn is_unused_atomic_load(&self, handle: Handle<Expression>) -> Result<bool> {
        match self.function.expressions[handle] {
            Expression::Load { pointer } if self.info[handle].ref_count == 0 => {
                Ok(self.atomic_scalar(pointer)?.is_some())
            }
            _ => Ok(false),
        }
    }

    fn atomic_place(&mut self, pointer: Handle<Expression>, ty: Type) -> Result<Value> {
        match self.terms[pointer.index()] {
            Term::Buffer(address) => {
                let offset = self.buffer_offset(address)?;
                self.b.atomic_pointer(ty, address.buffer, offset, None)
            }
            _ => self.value(pointer),
        }
    }

    /// A plain load could be served from a cache, or hoisted out of a loop that waits for another invocation.
    pub fn atomic_load(&mut self, pointer: Handle<Expression>, scalar: Scalar) -> Result<Value> {
        let bits = if scalar.is_float() { Type::U32 } else { scalar.ty() };
        let (place, zero) = (self.atomic_place(pointer, bits)?, self.b.zero(bits)?);
        self.b.atomic_or(place, zero).and_then(|loaded| self.b.bitcast(scalar.ty(), loaded))
    }

    pub fn atomic_statement(
        &mut self,
        pointer: Handle<Expression>,
        function: AtomicFunction,
        value: Value,
        result: Option<Handle<Expression>>,
    ) -> Result<()> {
        let ty = self.b.shape(value)?.ty();
        let place = self.atomic_place(pointer, ty)?;
        let mut outcome = match function {
            AtomicFunction::Add if ty == Type::F32 => self.b.update_atomically(place, |b, old| b.add(old, value))?,
            AtomicFunction::Subtract if ty == Type::F32 => {
                self.b.update_atomically(place, |b, old| b.sub(old, value))?
            }
            _ => self.atomic(place, function, value)?,
        };
        if let (AtomicFunction::Exchange { compare: Some(expected) }, Some(result)) = (function, result) {
            let (was_exchanged, ty) = (self.b.equal(outcome, self.value(expected)?)?, self.result_type(result)?);
            outcome = self.b.construct(ty, &[outcome, was_exchanged])?;
        }
        self.define(result, outcome);
        Ok(())
    }

    pub fn atomic(&mut self, pointer: Value, function: AtomicFunction, value: Value) -> Result<Value> {
        match function {
            AtomicFunction::Add => self.b.atomic_add(pointer, value),
            AtomicFunction::Subtract => self.b.neg(value).and_then(|negated| self.b.atomic_add(pointer, negated)),
            AtomicFunction::And => self.b.atomic_and(pointer, value),
            AtomicFunction::ExclusiveOr => self.b.atomic_xor(pointer, value),
            AtomicFunction::InclusiveOr => self.b.atomic_or(pointer, value),
            AtomicFunction::Min => self.b.atomic_min(pointer, value),
            AtomicFunction::Max => self.b.atomic_max(pointer, value),
            AtomicFunction::Exchange { compare: None } => self.b.atomic_exchange(pointer, value),
            AtomicFunction::Exchange { compare: Some(expected) } => {
                self.b.atomic_compare_exchange(pointer, self.value(expected)?, value)
            }
        }
    }
}
