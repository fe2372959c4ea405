//! Values, and the ids that they refer to.

use std::{
    fmt,
    num::NonZeroU64,
    sync::atomic::{AtomicU32, Ordering},
};

use half::f16;

use crate::{Placement, Scalar, Type, verify::Scope};

id! {
    InstId;
    GlobalId;
    ConstantId;
    ResourceId;
    /// A function of the module being built.
    Function;
    /// A stage input or output of the module being built.
    Varying;
}

/// A scalar constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Literal {
    pub scalar: Scalar,
    /// Two words rather than a `u64`, whose alignment would make every operand a third larger.
    words: [u32; 2],
}

impl Literal {
    /// Bits beyond the scalar's width are dropped.
    pub fn from_bits(scalar: Scalar, bits: u64) -> Self {
        let bits = if scalar == Scalar::Bool { bits & 1 } else { bits & u64::MAX >> (64 - scalar.bits()) };
        Self { scalar, words: [bits as u32, (bits >> 32) as u32] }
    }

    /// The number nearest to `value`.
    pub fn nearest(scalar: Scalar, value: f64) -> Self {
        let bits = match scalar {
            Scalar::F16 => nearest_half(value).to_bits().into(),
            Scalar::F32 => (value as f32).to_bits().into(),
            Scalar::F64 => value.to_bits(),
            _ => value as i128 as u64,
        };
        Self::from_bits(scalar, bits)
    }

    /// `number`, unless it is out of range, or no whole number for an integer. A `bool` holds 0 and 1.
    pub fn holding(scalar: Scalar, number: f64) -> Option<Self> {
        let past_greatest = (1u128 << (scalar.bits() - u32::from(scalar.is_signed()))) as f64;
        let least = if scalar.is_signed() { -past_greatest } else { 0.0 };
        let fits = match scalar {
            Scalar::Bool => number == 0.0 || number == 1.0,
            _ if scalar.is_float() => Self::rounded(number, scalar.bits()).is_finite(),
            _ => number.fract() == 0.0 && (least..past_greatest).contains(&number),
        };
        fits.then(|| Self::nearest(scalar, number))
    }

    /// The number nearest to `value` that a float of this many bits holds.
    pub fn rounded(value: f64, bits: u32) -> f64 {
        match bits {
            16 => nearest_half(value).to_f64(),
            32 => (value as f32).into(),
            _ => value,
        }
    }

    /// `x - trunc(x / y) * y`, rounded at each step. So WGSL defines `%`, and so DXC folds it.
    #[doc(hidden)]
    pub fn remainder(x: f64, y: f64, bits: u32) -> f64 {
        let quotient = Self::rounded(x / y, bits).trunc();
        match Self::rounded(x - Self::rounded(quotient * y, bits), bits) {
            _ if y == 0.0 || !x.is_finite() || !y.is_finite() => x % y,
            // DXC gives up on a quotient that is no 64-bit integer.
            _ if !(i64::MIN as f64..i64::MAX as f64).contains(&quotient) => x,
            0.0 => 0f64.copysign(x),
            remainder => remainder,
        }
    }

    /// The value of a float.
    pub fn to_f64(self) -> f64 {
        match self.scalar {
            Scalar::F16 => f16::from_bits(self.words[0] as u16).to_f64(),
            Scalar::F32 => f32::from_bits(self.words[0]).into(),
            _ => f64::from_bits(self.bits()),
        }
    }

    pub const fn bits(self) -> u64 {
        (self.words[1] as u64) << 32 | self.words[0] as u64
    }
}

/// `f16::from_f64` rounds twice, or drops the low bits, and so takes a number just above a tie for the tie. Rounding
/// to the odd `f32` first keeps the two apart.
fn nearest_half(value: f64) -> f16 {
    let single = value as f32;
    let is_inexact = single.is_finite() && f64::from(single) != value;
    let truncated = single.to_bits() - u32::from(is_inexact && f64::from(single).abs() > value.abs());
    f16::from_f32(f32::from_bits(truncated | u32::from(is_inexact)))
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (bits, name) = (self.bits(), self.scalar.name());
        let unused = 64 - self.scalar.bits();
        match self.scalar {
            Scalar::Bool => write!(f, "{}", bits != 0),
            Scalar::U32 => write!(f, "{bits}"),
            Scalar::U16 | Scalar::U64 => write!(f, "{bits}_{name}"),
            Scalar::I16 | Scalar::I32 | Scalar::I64 => write!(f, "{}_{name}", (bits << unused) as i64 >> unused),
            Scalar::F16 if f16::from_bits(bits as u16).is_finite() => {
                write!(f, "{:?}_{name}", f16::from_bits(bits as u16).to_f32())
            }
            Scalar::F32 if f32::from_bits(bits as u32).is_finite() => write!(f, "{:?}", f32::from_bits(bits as u32)),
            Scalar::F64 if f64::from_bits(bits).is_finite() => write!(f, "{:?}_{name}", f64::from_bits(bits)),
            Scalar::F16 | Scalar::F32 | Scalar::F64 => write!(f, "{bits:#x}_{name}"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    /// An optional operand that was left out.
    Absent,
    Inst(InstId),
    /// A scalar whose value can be set until the module is compiled.
    Constant(ConstantId),
    Global(GlobalId),
    Resource(ResourceId),
    Function(Function),
    Varying(Varying),
    Placement(Placement),
    Literal(Literal),
}

impl Operand {
    /// The value of a 32-bit integer literal.
    pub fn as_u32(self) -> Option<u32> {
        match self {
            Self::Literal(literal) if matches!(literal.scalar, Scalar::U32 | Scalar::I32) => Some(literal.words[0]),
            _ => None,
        }
    }
}

/// Tells the builders of a process apart, and so the modules that they make. It never reaches the output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Maker(u32);

impl Maker {
    /// Of what every builder takes, such as a literal.
    const ANY: Self = Self(0);
}

impl Default for Maker {
    fn default() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// An instruction's result, a constant, a global variable or a resource.
///
/// Rust's numbers and `bool` convert into constants of the same type. An integer without a suffix is an `i32`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Value(Words);

/// Two whole words travel in registers. An [`Operand`] would be written field by field and then copied whole, which
/// stalls the processor each time a front end hands a value on.
///
/// They also hold the type and the scope, so that the verifier need not look an operand up.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Words {
    /// The maker, above the type, above the [`kind`].
    head: NonZeroU64,
    /// A literal's bits, or else an id. An instruction's scope lies above its id.
    payload: u64,
}

/// The variants of [`Operand`] as numbers.
mod kind {
    pub const BITS: u32 = 4;

    pub const ABSENT: u8 = 1;
    pub const INST: u8 = 2;
    pub const CONSTANT: u8 = 3;
    pub const GLOBAL: u8 = 4;
    pub const RESOURCE: u8 = 5;
    pub const FUNCTION: u8 = 6;
    pub const VARYING: u8 = 7;
    pub const PLACEMENT: u8 = 8;
    pub const LITERAL: u8 = 9;
}

const _: () = assert!(Type::FIRST_OTHER as usize + crate::limits::TYPES <= 1 << (u32::BITS - kind::BITS));

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Value").field(&self.operand()).field(&self.maker()).finish()
    }
}

impl Value {
    pub(crate) const ABSENT: Self = Self::unowned(Operand::Absent);

    #[inline(always)]
    pub(crate) const fn new(operand: Operand, ty: Type, maker: Maker) -> Self {
        let (kind, payload) = match operand {
            Operand::Absent => (kind::ABSENT, 0),
            Operand::Inst(id) => (kind::INST, id.0 as u64),
            Operand::Constant(id) => (kind::CONSTANT, id.0 as u64),
            Operand::Global(id) => (kind::GLOBAL, id.0 as u64),
            Operand::Resource(id) => (kind::RESOURCE, id.0 as u64),
            Operand::Function(id) => (kind::FUNCTION, id.0 as u64),
            Operand::Varying(id) => (kind::VARYING, id.0 as u64),
            Operand::Placement(id) => (kind::PLACEMENT, id.0 as u64),
            Operand::Literal(literal) => (kind::LITERAL, literal.bits()),
        };
        let head = (maker.0 as u64) << 32 | (ty.0 << kind::BITS | kind as u32) as u64;
        Self(Words { head: NonZeroU64::new(head).expect("no kind is zero"), payload })
    }

    /// The result of an instruction.
    #[inline(always)]
    pub(crate) fn of_inst(id: InstId, ty: Type, scope: Scope, maker: Maker) -> Self {
        let Self(Words { head, payload }) = Self::new(Operand::Inst(id), ty, maker);
        Self(Words { head, payload: u64::from(scope.0) << 32 | payload })
    }

    /// A value that no builder has made. A builder takes it only if it is a literal or has no type.
    #[doc(hidden)]
    #[inline(always)]
    pub const fn unowned(operand: Operand) -> Self {
        let ty = if let Operand::Literal(literal) = operand { literal.scalar.ty() } else { Type::VOID };
        Self::new(operand, ty, Maker::ANY)
    }

    #[doc(hidden)]
    #[inline]
    pub fn operand(self) -> Operand {
        if let Some(literal) = self.as_literal() {
            return Operand::Literal(literal);
        }
        let id = self.0.payload as u32;
        match self.kind() {
            kind::INST => Operand::Inst(InstId(id)),
            kind::CONSTANT => Operand::Constant(ConstantId(id)),
            kind::GLOBAL => Operand::Global(GlobalId(id)),
            kind::RESOURCE => Operand::Resource(ResourceId(id)),
            kind::FUNCTION => Operand::Function(Function(id)),
            kind::VARYING => Operand::Varying(Varying(id)),
            kind::PLACEMENT => Operand::Placement(Placement(id)),
            _ => Operand::Absent,
        }
    }

    #[inline]
    fn kind(self) -> u8 {
        self.0.head.get() as u8 % (1 << kind::BITS)
    }

    /// Its type in its maker's module. Void for an operand that is no value.
    #[inline]
    pub(crate) fn ty(self) -> Type {
        Type(self.0.head.get() as u32 >> kind::BITS)
    }

    /// The instruction whose result it is, and where it can be used.
    #[inline]
    pub(crate) fn as_inst(self) -> Option<(InstId, Scope)> {
        (self.kind() == kind::INST).then_some((InstId(self.0.payload as u32), Scope((self.0.payload >> 32) as u32)))
    }

    #[inline]
    pub(crate) fn as_literal(self) -> Option<Literal> {
        let words = [self.0.payload as u32, (self.0.payload >> 32) as u32];
        (self.kind() == kind::LITERAL).then(|| Literal { scalar: Scalar::of_low_bits(self.ty().0 as u8), words })
    }

    #[inline]
    pub(crate) fn maker(self) -> Maker {
        Maker((self.0.head.get() >> 32) as u32)
    }

    #[inline]
    pub(crate) fn is_absent(self) -> bool {
        self.kind() == kind::ABSENT
    }

    /// The value of a 32-bit integer literal.
    #[doc(hidden)]
    #[inline]
    pub fn as_u32(self) -> Option<u32> {
        let is_word = self.kind() == kind::LITERAL && matches!(self.ty(), Type::U32 | Type::I32);
        is_word.then_some(self.0.payload as u32)
    }

    /// The `f16` constant nearest to `value`.
    pub fn half(value: f32) -> Self {
        Literal::nearest(Scalar::F16, value.into()).into()
    }
}

#[doc(hidden)]
impl From<Literal> for Value {
    fn from(literal: Literal) -> Self {
        Self::unowned(Operand::Literal(literal))
    }
}

macro_rules! constants {
    ($($rust:ty => $scalar:ident, $bits:expr;)*) => {$(
        impl From<$rust> for Value {
            fn from(value: $rust) -> Self {
                let bits: fn($rust) -> u64 = $bits;
                Literal::from_bits(Scalar::$scalar, bits(value)).into()
            }
        }
    )*};
}

constants! {
    bool => Bool, u64::from;
    i16 => I16, |value| value as u64;
    u16 => U16, u64::from;
    i32 => I32, |value| value as u64;
    u32 => U32, u64::from;
    i64 => I64, |value| value as u64;
    u64 => U64, u64::from;
    f32 => F32, |value| value.to_bits().into();
    f64 => F64, f64::to_bits;
}

#[test]
fn a_value_gives_back_its_operand() {
    const ID: u32 = u32::MAX - 1;
    let literals = Scalar::ALL.map(|scalar| Operand::Literal(Literal::from_bits(scalar, 0x8765_4321_fedc_ba99)));
    let others = [
        Operand::Absent,
        Operand::Inst(InstId(ID)),
        Operand::Constant(ConstantId(ID)),
        Operand::Global(GlobalId(ID)),
        Operand::Resource(ResourceId(ID)),
        Operand::Function(Function(ID)),
        Operand::Varying(Varying(ID)),
        Operand::Placement(Placement(ID)),
    ];
    let maker = Maker(u32::MAX);
    let last_type = Type(Type::FIRST_OTHER + crate::limits::TYPES as u32 - 1);
    for operand in literals.into_iter().chain(others) {
        let ty = if let Operand::Literal(literal) = operand { literal.scalar.ty() } else { last_type };
        let value = Value::new(operand, ty, maker);
        assert_eq!((value.operand(), value.ty(), value.maker()), (operand, ty, maker));
        assert_eq!(value.as_u32(), operand.as_u32());
        assert_eq!(value.as_inst().is_some(), matches!(operand, Operand::Inst(_)));
    }
    let result = Value::of_inst(InstId(ID), last_type, Scope(ID - 1), maker);
    assert_eq!((result.operand(), result.as_inst()), (Operand::Inst(InstId(ID)), Some((InstId(ID), Scope(ID - 1)))));
}
