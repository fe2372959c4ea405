//! What the debug module has beside a function's instructions.

use dixel_spec::{
    debug::{DECLARE_INTRINSIC, VALUE_INTRINSIC},
    ops::Attribute,
};

use super::{Md, Module, Ty, Val};

#[derive(Clone, Copy, PartialEq)]
pub struct Location {
    pub line: u32,
    pub column: u32,
    pub scope: Md,
    pub inlined_at: Md,
}

pub struct DescribedCode {
    pub function: Val,
    /// By position in the body.
    pub locations: Vec<Option<Location>>,
    /// In the order of their positions.
    pub calls: Vec<DebugCall>,
    /// The instructions and arguments that the calls name.
    pub locals: Vec<Val>,
}

#[derive(Clone, Copy)]
pub enum Intrinsic {
    Value,
    Declare,
}

#[derive(Clone, Copy)]
pub struct Callee {
    pub function: Val,
    /// The second argument of [`Intrinsic::Value`], which is always zero.
    pub offset: Option<Val>,
}

pub struct DebugCall {
    /// It comes before the instruction at this position in the body.
    pub position: usize,
    pub intrinsic: Callee,
    pub subject: Subject,
    pub variable: Md,
    pub expression: Md,
    pub location: Location,
    pub layout: Option<Md>,
}

/// The value of a part of a variable, or its address.
#[derive(Clone, Copy)]
pub enum Subject {
    Constant(Md),
    /// By its position among the function's locals.
    Local(u32),
}

impl Module {
    /// It is declared on first use.
    pub fn intrinsic(&mut self, intrinsic: Intrinsic) -> Callee {
        if let Some(known) = self.intrinsics[intrinsic as usize] {
            return known;
        }
        let metadata = self.types.metadata();
        let (name, signature, offset): (_, &[Ty], _) = match intrinsic {
            Intrinsic::Value => {
                (VALUE_INTRINSIC, &[Ty::VOID, metadata, Ty::I64, metadata, metadata], Some(self.number(Ty::I64, 0)))
            }
            Intrinsic::Declare => (DECLARE_INTRINSIC, &[Ty::VOID, metadata, metadata, metadata], None),
        };
        let name = self.symbols.join(&[name]);
        let function = self.add_function(name, signature, Some(Attribute::ReadNone));
        offset.into_iter().chain([function]).for_each(|value| self.keep(value));
        *self.intrinsics[intrinsic as usize].insert(Callee { function, offset })
    }
}
