//! Instructions.

use dixel_spec::bitcode::BinaryOp;

use super::{BlockId, FunctionId, Span, TypeId, ValueId};

#[derive(Clone, Copy)]
pub struct Inst {
    pub op: Op,
    /// The type of the result, which may be void.
    pub ty: TypeId,
    pub result: Option<ValueId>,
    /// In the order of LLVM's text form.
    pub operands: Span<ValueId>,
    /// Where a terminator leads, or where each input of a phi comes from.
    pub targets: Span<BlockId>,
}

/// Alignments are the logarithm plus one, or zero for none.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Op {
    Binary {
        op: BinaryOp,
        flags: u8,
    },
    Cast(Cast),
    Compare {
        predicate: u8,
        flags: u8,
    },
    Select,
    ExtractElement,
    InsertElement,
    Shuffle,
    ExtractValue(u32),
    InsertValue(u32),
    Gep {
        in_bounds: bool,
    },
    Alloca {
        alignment: u8,
    },
    Load {
        alignment: u8,
        is_volatile: bool,
    },
    Store {
        alignment: u8,
        is_volatile: bool,
    },
    Atomic {
        op: u8,
        ordering: Ordering,
    },
    CompareExchange {
        success: Ordering,
        failure: Ordering,
    },
    Fence(Ordering),
    Phi,
    /// `attributes` is a list's index plus one, or zero for none.
    Call {
        callee: FunctionId,
        attributes: u16,
    },
    Return,
    Branch,
    Switch,
    Unreachable,
}

impl Op {
    pub fn is_terminator(self) -> bool {
        matches!(self, Self::Return | Self::Branch | Self::Switch | Self::Unreachable)
    }
}

/// In the order of their codes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cast {
    Trunc,
    ZExt,
    SExt,
    FloatToUnsigned,
    FloatToSigned,
    UnsignedToFloat,
    SignedToFloat,
    FloatTrunc,
    FloatExt,
    PointerToInt,
    IntToPointer,
    Bits,
    AddressSpace,
}

impl Cast {
    const ALL: [(Self, &str); 13] = [
        (Self::Trunc, "trunc"),
        (Self::ZExt, "zext"),
        (Self::SExt, "sext"),
        (Self::FloatToUnsigned, "fptoui"),
        (Self::FloatToSigned, "fptosi"),
        (Self::UnsignedToFloat, "uitofp"),
        (Self::SignedToFloat, "sitofp"),
        (Self::FloatTrunc, "fptrunc"),
        (Self::FloatExt, "fpext"),
        (Self::PointerToInt, "ptrtoint"),
        (Self::IntToPointer, "inttoptr"),
        (Self::Bits, "bitcast"),
        (Self::AddressSpace, "addrspacecast"),
    ];

    pub fn from_code(code: u64) -> Option<Self> {
        Self::ALL.get(usize::try_from(code).ok()?).map(|row| row.0)
    }

    pub fn keyword(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

/// The memory order of an atomic instruction.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ordering {
    Monotonic,
    Acquire,
    Release,
    AcquireRelease,
    Sequential,
}

impl Ordering {
    pub fn from_code(code: u64) -> Option<Self> {
        let all = [Self::Monotonic, Self::Acquire, Self::Release, Self::AcquireRelease, Self::Sequential];
        all.into_iter().find(|&ordering| ordering as u64 + 2 == code)
    }

    pub fn keyword(self) -> &'static str {
        ["monotonic", "acquire", "release", "acq_rel", "seq_cst"][self as usize]
    }
}
