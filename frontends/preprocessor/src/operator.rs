//! The binary operators, which `#if` and the language share.

use crate::symbol::{Symbol, sym};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    LogicalAnd,
    LogicalOr,
}

/// A higher one binds more tightly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Precedence(u8);

impl Precedence {
    pub const LOWEST: Self = Self(0);
}

impl Binary {
    #[inline]
    pub fn of(symbol: Symbol) -> Option<Self> {
        Some(match symbol {
            sym::PLUS => Self::Add,
            sym::MINUS => Self::Sub,
            sym::STAR => Self::Mul,
            sym::SLASH => Self::Div,
            sym::PERCENT => Self::Rem,
            sym::AMPERSAND => Self::And,
            sym::BAR => Self::Or,
            sym::CARET => Self::Xor,
            sym::SHL => Self::Shl,
            sym::SHR => Self::Shr,
            sym::EQUAL => Self::Equal,
            sym::NOT_EQUAL => Self::NotEqual,
            sym::LESS => Self::Less,
            sym::LESS_EQUAL => Self::LessEqual,
            sym::GREATER => Self::Greater,
            sym::GREATER_EQUAL => Self::GreaterEqual,
            sym::AND => Self::LogicalAnd,
            sym::OR => Self::LogicalOr,
            _ => return None,
        })
    }

    /// The operator of `+=` and its like.
    #[inline]
    pub fn of_assignment(symbol: Symbol) -> Option<Self> {
        Some(match symbol {
            sym::ADD_ASSIGN => Self::Add,
            sym::SUB_ASSIGN => Self::Sub,
            sym::MUL_ASSIGN => Self::Mul,
            sym::DIV_ASSIGN => Self::Div,
            sym::REM_ASSIGN => Self::Rem,
            sym::AND_ASSIGN => Self::And,
            sym::OR_ASSIGN => Self::Or,
            sym::XOR_ASSIGN => Self::Xor,
            sym::SHL_ASSIGN => Self::Shl,
            sym::SHR_ASSIGN => Self::Shr,
            _ => return None,
        })
    }

    pub fn precedence(self) -> Precedence {
        use Binary::*;
        Precedence(match self {
            LogicalOr => 1,
            LogicalAnd => 2,
            Or => 3,
            Xor => 4,
            And => 5,
            Equal | NotEqual => 6,
            Less | LessEqual | Greater | GreaterEqual => 7,
            Shl | Shr => 8,
            Add | Sub => 9,
            Mul | Div | Rem => 10,
        })
    }

    pub fn is_logical(self) -> bool {
        matches!(self, Self::LogicalAnd | Self::LogicalOr)
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Self::Shl | Self::Shr)
    }

    pub fn is_bitwise(self) -> bool {
        matches!(self, Self::And | Self::Or | Self::Xor)
    }

    pub fn gives_bool(self) -> bool {
        self as u8 >= Self::Equal as u8
    }

    /// What a comparison gives for an order, which is `None` for a NaN.
    pub fn compares(self, order: Option<std::cmp::Ordering>) -> bool {
        order.map_or(self == Self::NotEqual, |order| match self {
            Self::Equal => order.is_eq(),
            Self::Less => order.is_lt(),
            Self::LessEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::GreaterEqual => order.is_ge(),
            _ => order.is_ne(),
        })
    }

    /// The result in 64 bits, or `None` for a division by zero.
    pub fn on_integers(self, a: i64, b: i64, is_unsigned: bool) -> Option<i64> {
        let widen = |value: i64| if is_unsigned { i128::from(value as u64) } else { value.into() };
        Some(match self {
            Self::Add => a.wrapping_add(b),
            Self::Sub => a.wrapping_sub(b),
            Self::Mul => a.wrapping_mul(b),
            Self::Div => widen(a).checked_div(widen(b))? as i64,
            Self::Rem => widen(a).checked_rem(widen(b))? as i64,
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Shl => a << (b & 63),
            Self::Shr => (widen(a) >> (b & 63)) as i64,
            Self::LogicalAnd => (a != 0 && b != 0).into(),
            Self::LogicalOr => (a != 0 || b != 0).into(),
            _ => self.compares(Some(widen(a).cmp(&widen(b)))).into(),
        })
    }
}
