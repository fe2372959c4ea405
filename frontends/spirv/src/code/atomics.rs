//! Atomic operations on workgroup memory, buffers and texels.

use dixel_ir::{Builder, Result, Scalar, Value, ensure};
use spirv::{
    MemorySemantics,
    Op::{self, *},
};

use crate::{
    binary::{Id, Inst},
    descriptors::{Descriptor, kind_of},
    pointers::Home,
    reader::Reader,
};

pub fn is_one(op: Op) -> bool {
    (AtomicLoad as u32..=AtomicXor as u32).contains(&(op as u32))
        || matches!(op, AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT)
}

impl Reader<'_> {
    /// Gives the scalar that the place holds too. Only in a buffer is that the `wanted` one for sure.
    fn atomic_place(&mut self, id: Id, wanted: Scalar) -> Result<(Value, Scalar)> {
        self.note_side_effect()?;
        let pointer = self.pointer(id)?;
        match (self.home(&pointer)?, pointer.texel) {
            (Home::Buffer(variable), _) => {
                let is_writable = self.buffer_type(variable)?.data().writable;
                ensure!(
                    is_writable,
                    Unsupported,
                    "Direct3D has no atomic operations on a read-only buffer, not even loads"
                );
                let place = self.locate(variable, &pointer)?;
                Ok((self.atomic_in_buffer(&place, wanted.ty())?, wanted))
            }
            (Home::Descriptor(variable), Some(coordinates)) => {
                let descriptor = Descriptor { variable, indices: pointer.path, is_non_uniform: pointer.is_non_uniform };
                let (image, texture) = (self.image_of(&descriptor)?, self.texture(&descriptor)?);
                let coordinates =
                    self.index(coordinates).and_then(|all| self.leading(all, kind_of(image)?.coordinates()))?;
                Ok((self.b.atomic_pointer(image.texel.ty(), texture, coordinates, None)?, image.texel))
            }
            _ => Ok((self.address(&pointer)?, self.module.number(pointer.pointee)?.shape.scalar)),
        }
    }

    /// Direct3D's atomic operations order nothing else, so a release is a barrier before one, and an acquire one after it.
    fn ordered<T>(&mut self, semantics: Id, operate: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let bits = self.module.integer(semantics)?;
        let both = MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::SEQUENTIALLY_CONSISTENT;
        let asks_to = |order: MemorySemantics| bits & (order | both).bits() != 0;
        if asks_to(MemorySemantics::RELEASE) {
            self.barrier(false, bits)?;
        }
        let outcome = operate(self)?;
        if asks_to(MemorySemantics::ACQUIRE) {
            self.barrier(false, bits)?;
        }
        Ok(outcome)
    }

    pub(super) fn atomic(&mut self, inst: &Inst) -> Result<Value> {
        self.ordered(inst.id(4)?, |it| it.relaxed_atomic(inst))
    }

    fn relaxed_atomic(&mut self, inst: &Inst) -> Result<Value> {
        let (op, own) = (inst.op, self.module.number(inst.id(0)?)?.shape.scalar);
        let scalar = match op {
            AtomicSMin | AtomicSMax => own.signed(),
            AtomicUMin | AtomicUMax => own.unsigned(),
            _ => own,
        };
        let (place, held) = self.atomic_place(inst.id(2)?, scalar)?;
        let value = match op {
            AtomicLoad | AtomicIIncrement | AtomicIDecrement => {
                dixel_ir::Literal::nearest(scalar, f64::from(op != AtomicLoad)).into()
            }
            AtomicCompareExchange | AtomicCompareExchangeWeak => self.operand(inst, 6)?,
            _ => self.operand(inst, 5)?,
        };
        let value = self.b.cast(value, scalar)?;
        let b = &mut self.b;
        let mut emulated = |combine: fn(&mut Builder, Value, Value) -> Result<Value>| {
            b.update_atomically(place, |b, old| {
                let new = b.cast(old, scalar).and_then(|old| combine(b, old, value))?;
                b.cast(new, held)
            })
        };
        let old = match op {
            AtomicFAddEXT => emulated(Builder::add),
            AtomicFMinEXT => emulated(Builder::min),
            AtomicFMaxEXT => emulated(Builder::max),
            AtomicSMin | AtomicUMin if held != scalar => emulated(Builder::min),
            AtomicSMax | AtomicUMax if held != scalar => emulated(Builder::max),
            AtomicSMin | AtomicUMin => b.atomic_min(place, value),
            AtomicSMax | AtomicUMax => b.atomic_max(place, value),
            // A plain load could be served from a cache, or hoisted out of a loop that waits for another invocation.
            AtomicLoad if own.is_float() => b.atomic_compare_exchange(place, value, value),
            AtomicLoad | AtomicOr => b.atomic_or(place, value),
            AtomicIAdd | AtomicIIncrement => b.atomic_add(place, value),
            AtomicISub | AtomicIDecrement => b.neg(value).and_then(|negated| b.atomic_add(place, negated)),
            AtomicAnd => b.atomic_and(place, value),
            AtomicXor => b.atomic_xor(place, value),
            AtomicExchange => b.atomic_exchange(place, value),
            _ => self.operand(inst, 7).and_then(|expected| self.b.atomic_compare_exchange(place, expected, value)),
        }?;
        self.b.cast(old, own)
    }

    pub(super) fn atomic_store(&mut self, inst: &Inst) -> Result<()> {
        let value = self.operand(inst, 3)?;
        let (place, _) = self.atomic_place(inst.id(0)?, self.b.shape(value)?.scalar)?;
        self.ordered(inst.id(2)?, |it| it.b.atomic_exchange(place, value).map(drop))
    }
}
