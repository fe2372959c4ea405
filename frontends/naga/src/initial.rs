//! How global variables start out.

use dixel_ir::{Result, Value};
use naga::{Arena, ArraySize, Expression, Handle, TypeInner};

use crate::{translator::Translator, types::length};

/// Larger variables are zeroed by a loop.
const MAX_UNROLLED_BYTES: u32 = 1024;

/// The invocations that share the zeroing of a variable.
#[derive(Clone, Copy)]
pub struct Crew {
    pub index: Value,
    pub size: u32,
}

impl<'a> Translator<'a> {
    /// Stores a variable's initialiser, or zero.
    pub fn initialize(
        &mut self,
        pointer: Value,
        ty: Handle<naga::Type>,
        init: Option<(&Arena<Expression>, Handle<Expression>)>,
    ) -> Result<()> {
        match init.filter(|&(arena, init)| !matches!(arena[init], Expression::ZeroValue(_))) {
            Some((arena, init)) => self.constant(arena, init).and_then(|value| self.b.store(pointer, value)),
            None => self.clear(pointer, ty, None),
        }
    }

    /// Zeroes a variable, alone or with a crew that takes an element each.
    pub fn clear(&mut self, pointer: Value, ty: Handle<naga::Type>, crew: Option<Crew>) -> Result<()> {
        let inner = &self.module.types[ty].inner;
        let is_split = crew.is_some() || inner.size(self.module.to_ctx()) > MAX_UNROLLED_BYTES;
        match (inner, crew) {
            (&TypeInner::Array { base, size, .. }, _) if is_split => {
                let length = length(size)?;
                let clear_element = |it: &mut Self, index| {
                    it.b.access(pointer, index).and_then(|element| it.clear(element, base, None))
                };
                let has_longer_rows = matches!(self.module.types[base].inner, TypeInner::Array { size: ArraySize::Constant(row), .. } if row.get() > length);
                match crew {
                    Some(_) if has_longer_rows => self.for_each(0u32.into(), length.into(), 1, |it, index| {
                        it.b.access(pointer, index).and_then(|row| it.clear(row, base, crew))
                    }),
                    Some(Crew { index, size }) if size == length => clear_element(self, index),
                    Some(Crew { index, size }) if size > length => {
                        let has_element = self.b.less(index, length)?;
                        self.when(has_element, |it| clear_element(it, index))
                    }
                    Some(Crew { index, size }) => self.for_each(index, length.into(), size, clear_element),
                    None => self.for_each(0u32.into(), length.into(), 1, clear_element),
                }
            }
            (TypeInner::Struct { members, .. }, _) if is_split => {
                members.iter().zip(0u32..).try_for_each(|(member, index)| {
                    self.b.access(pointer, index).and_then(|part| self.clear(part, member.ty, crew))
                })
            }
            (_, Some(crew)) => {
                let is_first = self.b.equal(crew.index, 0u32)?;
                self.when(is_first, |it| it.clear(pointer, ty, None))
            }
            (_, None) => self.ty(ty).and_then(|ty| self.b.zero(ty)).and_then(|zero| self.b.store(pointer, zero)),
        }
    }
}
