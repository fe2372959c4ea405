//! A function's variables. Unoptimised modules have one for nearly every value:
//!
//! ```text
//! %normal = OpVariable Function
//!           OpStore %normal %normalized
//! %loaded = OpLoad %normal
//! ```
//!
//! In the IR that is five instructions, since a variable starts as zero. So one that is set before any other use is not
//! cleared. And if it holds floats and it is plain which store each load sees, it is not made at all: here `%loaded` is `%normalized`.

use dixel_ir::{Result, Value, bail, ensure};
use spirv::{Decoration, Op};

use crate::{
    binary::{Id, Inst},
    pointers::{Pointer, Root},
    reader::{Reader, Term},
    types::Ty,
};

/// A block, as the outline counts them.
#[derive(Clone, Copy, PartialEq)]
pub enum Block {
    /// It comes before every other of its function, on every path.
    First,
    Later(u32),
}

/// What the instructions so far do with a variable.
#[derive(Clone, Copy)]
pub enum Usage {
    Unused,
    /// As `SetFirst`, and it is only loaded and stored whole, with every store in that block.
    Held(Block),
    /// A store of the whole in this block comes before every other use, on every path.
    SetFirst(Block),
    Other,
}

impl Usage {
    /// With one more instruction that mentions `variable`.
    #[inline]
    pub fn with(self, variable: Id, inst: &Inst, block: Block) -> Self {
        let is_store = inst.op == Op::Store && inst.ids(1).next() != Some(variable);
        match self {
            Self::Unused if is_store => Self::Held(block),
            Self::Held(home) | Self::SetFirst(home) if home != block && home != Block::First => Self::Other,
            Self::Held(home) if inst.op == Op::Load || (is_store && home == block) => self,
            Self::Held(home) | Self::SetFirst(home) => Self::SetFirst(home),
            Self::Unused | Self::Other => Self::Other,
        }
    }
}

impl Reader<'_> {
    /// It starts as zero, unless it says otherwise.
    #[inline(never)]
    pub fn local_variable(&mut self, inst: &Inst) -> Result<()> {
        let (module, id) = (self.module, inst.id(1)?);
        let &Ty::Pointer(_, pointee) = module.ty(inst.id(0)?)? else { bail!("a variable's type is no pointer") };
        if let Some(table) = self.shader.tables.held_by(id) {
            let address = self.table(table, id)?;
            return self.define_pointer(inst, Pointer::to(Root::Local(address), pointee));
        }
        let usage = if self.is_debugged() { Usage::Other } else { module.usage(id) };
        let (declared, ty) = (module.declared(pointee)?, self.ty(pointee)?);
        // An integer would come back as a literal, which the IR refuses as an index past the end even in dead code.
        if let (Usage::Held(_), Ty::Number(number, _)) = (usage, declared.ty)
            && number.shape.scalar.is_float()
            && !module.has(id, Decoration::NoContraction)
        {
            return self.define(inst, Term::Unset(ty));
        }
        let address = self.b.variable(ty)?;
        self.show(id, pointee, address, None)?;
        self.b.set_place(self.shader.frame.place);
        if matches!(usage, Usage::Unused | Usage::Other)
            || matches!(module.ty(module.innermost(pointee))?, Ty::RayQuery)
        {
            self.initialize(address, pointee, inst.ids(3).next())?;
        }
        self.define_pointer(inst, Pointer::to(Root::Local(address), pointee))
    }

    /// Stores to a variable that is not made. Tells whether it is one.
    #[inline]
    pub fn hold(&mut self, variable: Id, value: Value) -> Result<bool> {
        let held = match self.local(variable)?.term {
            Term::Unset(ty) => Some(ty),
            Term::Held(earlier) => self.b.type_of(earlier),
            _ => return Ok(false),
        };
        ensure!(self.b.type_of(value) == held, "{variable} holds another type than is stored to it");
        self.local(variable)?.term = Term::Held(value);
        Ok(true)
    }
}
