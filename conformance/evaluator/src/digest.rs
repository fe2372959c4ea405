//! The operands of an operation that is not modelled, from which its result is made up.

use std::hash::Hash;

use crate::{
    number::{Doubt, Number, Rigour},
    real::Real,
    value::Handle,
    world::{Format, World},
};

/// Integers and handles are hashed. Floats are kept apart, since rounding may change them.
pub struct Digest {
    key: u64,
    floats: Vec<Real>,
    pub doubt: Doubt,
}

impl Digest {
    pub fn new(key: impl Hash, world: &World) -> Self {
        Self { key: world.random(key), floats: Vec::new(), doubt: Doubt::None }
    }

    /// With what a node's handle is annotated with, which the two compilers must agree on.
    pub fn of(handle: &Handle, world: &World) -> Self {
        let annotation = (handle.node_flags != 0).then_some((handle.node_flags, handle.stride));
        let mut digest = Self::new(annotation, world);
        digest.add_handle(handle, world);
        digest
    }

    pub fn add_number(&mut self, number: Number, is_float: bool, world: &World) {
        if is_float {
            self.floats.push(Real::operand(number));
            if number.undefined != 0 {
                self.doubt = Doubt::Undefined;
            }
        } else {
            self.key = world.random((self.key, number.bits));
            self.doubt = self.doubt.max(number.doubt());
        }
    }

    pub fn add_handle(&mut self, handle: &Handle, world: &World) {
        self.key = world.random((self.key, &handle.descriptor));
        self.floats.extend(&handle.floats);
        self.doubt = self.doubt.max(handle.doubt);
    }

    /// One member of a result. The doubt is left to the caller.
    pub fn scalar(&self, member: u32, format: Format, world: &World) -> Number {
        let key = (self.key, member);
        if self.floats.is_empty() {
            return world.number(key, format);
        }
        let real = world.function(key, &self.floats, format);
        match format {
            Format::Float(width) => real.into_number(width, Rigour::Untouched, &[]),
            Format::Int(width) => {
                let step = real.monotonic(|value| (value * 8.0).floor());
                let doubt = if step.error == 0.0 { Doubt::None } else { Doubt::Unsure };
                Number::new(width, step.value as u64).doubted(doubt)
            }
        }
    }

    /// A word that tells this digest from others.
    pub fn fingerprint(&self, world: &World) -> Number {
        let word =
            if self.floats.is_empty() { Number::new(32, self.key) } else { self.scalar(0, Format::Float(32), world) };
        word.doubted(self.doubt)
    }

    pub fn into_hit_object(self) -> Handle {
        Handle { floats: self.floats, doubt: self.doubt, ..Handle::named(format_args!("the hit {:x}", self.key), 0) }
    }
}
