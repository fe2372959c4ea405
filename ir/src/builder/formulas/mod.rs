//! Formulas that more than one front end needs, and that no output has an operation for.

mod bits;
mod floats;
mod guards;
mod packing;

pub use guards::Crew;
pub use packing::PackedFormat;

use super::Builder;
use crate::{Literal, Numeric, Result, Scalar, Type, Value, bail};

/// A builder, or a front end that holds one.
pub trait Building: Sized {
    fn builder(&mut self) -> &mut Builder;

    /// Runs `then` inside an `if`.
    fn when(&mut self, condition: Value, then: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.builder().begin_if(condition)?;
        then(self)?;
        self.builder().end()
    }

    /// Runs `body` for `first`, `first + step` and so on, while that is below `end`.
    fn for_each(
        &mut self,
        first: Value,
        end: Value,
        step: u32,
        body: impl FnOnce(&mut Self, Value) -> Result<()>,
    ) -> Result<()> {
        let b = self.builder();
        let counter = b.variable_with(Type::U32, first)?;
        b.begin_loop()?;
        let index = b.load(counter)?;
        let is_done = b.greater_equal(index, end)?;
        b.when(is_done, Builder::break_)?;
        body(self, index)?;
        let b = self.builder();
        let next = b.add(index, step)?;
        b.store(counter, next)?;
        b.end()
    }

    fn precisely<T>(&mut self, build: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let was_precise = std::mem::replace(&mut self.builder().precise, true);
        let outcome = build(self);
        self.builder().precise = was_precise;
        outcome
    }
}

#[doc(hidden)]
impl Building for Builder {
    fn builder(&mut self) -> &mut Builder {
        self
    }
}

#[doc(hidden)]
impl Builder {
    /// The shape of a scalar, vector or matrix.
    #[inline]
    pub fn shape(&self, value: Value) -> Result<Numeric> {
        match self.type_of(value).and_then(Type::numeric) {
            Some(numeric) => Ok(numeric),
            None => bail!("expected a scalar, vector or matrix"),
        }
    }

    /// `value` in a shape: itself if it has one, or copies of it if it is a scalar.
    pub fn spread(&mut self, value: Value, shape: Numeric) -> Result<Value> {
        match self.shape(value)? {
            own if own.scalars() == 1 && shape.scalars() > 1 => self.construct(shape.of(own.scalar), &[value]),
            _ => Ok(value),
        }
    }

    /// A constant in every component of a type.
    pub fn filled(&mut self, shape: Numeric, number: impl Into<f64>) -> Result<Value> {
        self.spread(Literal::nearest(shape.scalar, number.into()).into(), shape)
    }

    /// A constant of the type of `like`.
    pub fn like(&mut self, like: Value, number: impl Into<f64>) -> Result<Value> {
        self.filled(self.shape(like)?, number)
    }

    /// Converts each component, if it is not a `scalar` already.
    #[inline]
    pub fn cast(&mut self, value: Value, scalar: Scalar) -> Result<Value> {
        match self.shape(value)? {
            own if own.scalar == scalar => Ok(value),
            own => self.convert(own.of(scalar), value),
        }
    }

    pub fn scaled(&mut self, x: Value, factor: f64) -> Result<Value> {
        self.like(x, factor).and_then(|factor| self.mul(x, factor))
    }

    /// A variable that starts with `value`.
    pub fn variable_with(&mut self, ty: Type, value: impl Into<Value>) -> Result<Value> {
        let pointer = self.variable(ty)?;
        self.store(pointer, value).map(|()| pointer)
    }

    pub fn subgroup_id(&mut self) -> Result<Value> {
        let (index, lanes) = (self.thread_index_in_group()?, self.wave_lane_count()?);
        self.div(index, lanes)
    }

    pub fn subgroup_count(&mut self, invocations: u32) -> Result<Value> {
        let lanes = self.wave_lane_count()?;
        self.div(invocations.saturating_sub(1), lanes).and_then(|last| self.add(last, 1u32))
    }

    pub fn find_ballot_bit(&mut self, ballot: Value, is_highest: bool) -> Result<Value> {
        let b = self;
        // The word that takes precedence comes last.
        let (positions, words) = match is_highest {
            false => (b.first_bit_low(ballot)?, [3u32, 2, 1, 0]),
            true => (b.first_bit_high(ballot)?, [0, 1, 2, 3]),
        };
        words.into_iter().try_fold(u32::MAX.into(), |found: Value, word| {
            let within = b.extract(positions, word)?;
            let (has_bit, position) = (b.not_equal(within, u32::MAX)?, b.add(within, 32 * word)?);
            b.select(has_bit, position, found)
        })
    }

    /// A wave operation that takes only numbers, on a value that may be of `bool`.
    pub fn as_number(&mut self, x: Value, operation: fn(&mut Self, Value) -> Result<Value>) -> Result<Value> {
        let scalar = self.shape(x)?.scalar;
        let number = self.cast(x, if scalar == Scalar::Bool { Scalar::U32 } else { scalar })?;
        operation(self, number).and_then(|result| self.cast(result, scalar))
    }
}
