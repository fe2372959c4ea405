//! Scalar values.
//!
//! Integers have no sign, as in LLVM: an operation's types say how it reads them. Equal constants are one [`Value`].

use dixel_ir::{Literal, Object, Piece, ResourceId, Scalar};
use rustc_hash::FxHashMap;

use crate::{PhiId, Position};

/// One scalar. The top three bits say what the rest is, so that the commonest constants need no table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value(u32);

const PAYLOAD_BITS: u32 = 29;
const PAYLOAD: u32 = (1 << PAYLOAD_BITS) - 1;
const COMPUTED: u32 = 0;
const SMALL_WORD: u32 = 1;
/// An `f32` whose lowest bits, which there is no room for, are zero.
const ROUND_FLOAT: u32 = 2;
const DECLARED_RESOURCE: u32 = 3;
const INTERNED: u32 = 4;
const UNSET: u32 = 5;
const CLASS_BITS: u32 = u32::BITS - PAYLOAD_BITS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueData {
    /// The result of an instruction, or a phi. They are numbered from zero in each function.
    Computed(u32),
    Number(Literal),
    /// What a variable holds until it is written. Any value will do.
    Unset(Scalar),
    /// What a variable holds until it is given an object. No operation may use it.
    NoObject(Object),
    Origin(Origin),
}

/// The array that a resource is an element of. A single resource is an array of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Declared(ResourceId),
    /// A descriptor heap. An entry that starts out coherent stays so wherever it goes.
    Heap {
        is_coherent: bool,
        is_reorder_coherent: bool,
    },
    /// Whatever another library has passed, as the result of a load from memory that both see.
    Linked(Value),
}

/// Where a computed value comes from.
#[derive(Clone, Copy, Debug)]
pub enum Definition {
    Result(Position),
    Phi(PhiId),
    /// It has turned out to always be this other value.
    Alias(Value),
}

impl Value {
    pub const FALSE: Self = Self::new(INTERNED, 0);
    pub const TRUE: Self = Self::new(INTERNED, 1);
    pub const ZERO: Self = Self::new(SMALL_WORD, 0);

    const fn new(class: u32, payload: u32) -> Self {
        Self(class << PAYLOAD_BITS | payload)
    }

    #[inline]
    pub(crate) fn computed(number: usize) -> Self {
        Self::new(COMPUTED, number as u32)
    }

    /// A 32-bit integer that counts or indexes the parts of a type, and so is small.
    #[inline]
    pub(crate) fn count(number: u32) -> Self {
        debug_assert!(number <= PAYLOAD);
        Self::new(SMALL_WORD, number)
    }

    #[inline]
    pub(crate) fn unset(scalar: Scalar) -> Self {
        Self::new(UNSET, signless(scalar) as u32)
    }

    #[inline]
    pub(crate) fn unset_piece(piece: Piece) -> Self {
        match piece {
            Piece::Object(object) => Self::new(UNSET, Scalar::ALL.len() as u32 + object as u32),
            _ => Self::unset(piece.numeric().scalar),
        }
    }

    #[inline]
    pub(crate) fn is_unset(self) -> bool {
        self.0 >> PAYLOAD_BITS == UNSET
    }

    /// Whether it needs no instruction, and so is available everywhere.
    #[inline]
    pub fn is_constant(self) -> bool {
        self.0 >> PAYLOAD_BITS != COMPUTED
    }

    /// Its number among the computed values.
    #[inline]
    pub fn number(self) -> Option<usize> {
        (!self.is_constant()).then_some(self.0 as usize)
    }

    /// The number, if it is a small 32-bit integer.
    #[inline]
    pub fn small_word(self) -> Option<u32> {
        (self.0 >> PAYLOAD_BITS == SMALL_WORD).then_some(self.0 & PAYLOAD)
    }

    /// The bits, if it is an `f32` with few digits.
    #[inline]
    pub fn round_float(self) -> Option<u32> {
        (self.0 >> PAYLOAD_BITS == ROUND_FLOAT).then_some(self.0 << CLASS_BITS)
    }

    /// A later result of the same instruction.
    #[inline]
    pub fn plus(self, components: u32) -> Self {
        debug_assert!(!self.is_constant());
        Self(self.0 + components)
    }
}

fn signless(scalar: Scalar) -> Scalar {
    match scalar {
        Scalar::I16 => Scalar::U16,
        Scalar::I32 => Scalar::U32,
        Scalar::I64 => Scalar::U64,
        other => other,
    }
}

/// The constants that do not fit in a [`Value`].
#[derive(Default)]
pub struct Constants {
    all: Vec<ValueData>,
    /// By kind and bits, which hash faster than the data itself. Unrolling asks too often for a [`dixel_ir::Map`].
    values: FxHashMap<(u32, u64), Value>,
}

impl Constants {
    pub fn clear(&mut self) {
        self.all.clear();
        self.values.clear();
        self.all.extend([0, 1].map(|bit| ValueData::Number(Literal::from_bits(Scalar::Bool, bit))));
    }

    #[inline]
    pub fn number(&mut self, literal: Literal) -> Value {
        match (signless(literal.scalar), literal.bits()) {
            (Scalar::U32, bits) if bits <= PAYLOAD.into() => Value::new(SMALL_WORD, bits as u32),
            (Scalar::F32, bits) if bits.trailing_zeros() >= CLASS_BITS => {
                Value::new(ROUND_FLOAT, bits as u32 >> CLASS_BITS)
            }
            (Scalar::Bool, bit) => Value::new(INTERNED, bit as u32),
            (scalar, bits) => {
                self.intern((scalar as u32, bits), || ValueData::Number(Literal::from_bits(scalar, bits)))
            }
        }
    }

    pub fn word(&mut self, number: u32) -> Value {
        self.number(Literal::from_bits(Scalar::U32, number.into()))
    }

    #[inline]
    pub fn origin(&mut self, origin: Origin) -> Value {
        const HEAP: u32 = Scalar::ALL.len() as u32;
        let key = match origin {
            Origin::Declared(id) => return Value::new(DECLARED_RESOURCE, id.index() as u32),
            Origin::Heap { is_coherent, is_reorder_coherent } => {
                (HEAP, u64::from(is_coherent) << 1 | u64::from(is_reorder_coherent))
            }
            Origin::Linked(loaded) => (HEAP + 1, loaded.0.into()),
        };
        self.intern(key, || ValueData::Origin(origin))
    }

    #[inline(never)]
    fn intern(&mut self, key: (u32, u64), data: impl FnOnce() -> ValueData) -> Value {
        *self.values.entry(key).or_insert_with(|| {
            self.all.push(data());
            Value::new(INTERNED, self.all.len() as u32 - 1)
        })
    }

    #[inline]
    pub fn data(&self, value: Value) -> ValueData {
        let payload = value.0 & PAYLOAD;
        match value.0 >> PAYLOAD_BITS {
            COMPUTED => ValueData::Computed(payload),
            SMALL_WORD => ValueData::Number(Literal::from_bits(Scalar::U32, payload.into())),
            ROUND_FLOAT => ValueData::Number(Literal::from_bits(Scalar::F32, (payload << CLASS_BITS).into())),
            DECLARED_RESOURCE => ValueData::Origin(Origin::Declared(ResourceId::at(payload as usize))),
            INTERNED => self.all[payload as usize],
            _ => match Scalar::ALL.get(payload as usize) {
                Some(&scalar) => ValueData::Unset(scalar),
                None => ValueData::NoObject(Object::ALL[payload as usize - Scalar::ALL.len()]),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_bits_are_one_value_whatever_their_sign() {
        let mut constants = Constants::default();
        constants.clear();
        for bits in [0, 7, PAYLOAD.into(), u64::from(PAYLOAD) + 1, u32::MAX.into()] {
            let unsigned = Literal::from_bits(Scalar::U32, bits);
            let value = constants.number(unsigned);
            assert_eq!(constants.data(value), ValueData::Number(unsigned));
            assert_eq!(constants.number(Literal::from_bits(Scalar::I32, bits)), value);
            assert_ne!(constants.number(Literal::from_bits(Scalar::F32, bits)), value);
        }
    }

    #[test]
    fn a_float_keeps_its_bits_whether_or_not_it_is_interned() {
        let mut constants = Constants::default();
        constants.clear();
        for bits in [0, 1, 4, 8, 0x3f80_0000, 0x3f80_0007, 0x8000_0000, 0xffff_fff8, 0xffff_ffff] {
            let float = Literal::from_bits(Scalar::F32, bits);
            let value = constants.number(float);
            assert_eq!(constants.data(value), ValueData::Number(float));
            assert_eq!(constants.number(float), value);
        }
    }
}
