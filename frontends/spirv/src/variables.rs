//! A function's variables. Unoptimised modules have one for nearly every value:
//!
//! ```text
//! %normal = OpVariable Function
//!           OpStore %normal %normalized
//! %loaded = OpLoad %normal
//! ```
//!
//! In the IR that is five instructions, since a variable starts as zero. So one that is set before any other use is not
//! cleared. And if it holds floats and is only loaded after that, it is not made at all: here `%loaded` is `%normalized`.

use dixel_ir::{Result, Value, bail, ensure};
use spirv::{Decoration, Op};

use crate::{
    binary::{Id, Inst},
    pointers::{Pointer, Root},
    reader::{Local, Reader, Term},
    types::Ty,
};

#[derive(Clone, Copy)]
pub struct LocalVariable {
    /// The position of its instruction.
    pub position: u32,
    pub usage: Usage,
}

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
    /// As `SetFirst`, and all its other uses are loads of the whole.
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
            Self::Held(_) if inst.op == Op::Load => self,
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
        let usage = if self.is_stepped() { Usage::Other } else { module.local_variable(id)?.usage };
        let (declared, ty) = (module.declared(pointee)?, self.ty(pointee)?);
        // An integer would come back as a literal, which the IR refuses as an index past the end even in dead code.
        if let (Usage::Held(_), Ty::Number(number, _)) = (usage, declared.ty)
            && number.shape.scalar.is_float()
            && !module.has(id, Decoration::NoContraction)
        {
            self.define(inst, Term::Unset)?;
            self.b.set_place(self.shader.frame.place);
            return Ok(());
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
        // A block that two arms share is translated twice, so the store may come again.
        let Local { term: Term::Unset | Term::Held(_), ty: pointer, .. } = *self.local(variable)? else {
            return Ok(false);
        };
        let (pointee, place) = (self.pointee(pointer)?, self.b.place());
        ensure!(self.b.type_of(value) == Some(self.ty(pointee)?), "{variable} holds another type than is stored to it");
        if self.options.describes_source {
            self.at_declaration(self.module.local_variable(variable)?.position as usize)?;
            self.show(variable, pointee, value, None)?;
            self.b.set_place(place);
        }
        self.local(variable)?.term = Term::Held(value);
        Ok(true)
    }
}
