//! Passing a variable in place of its copy. For `inout`, compilers copy the argument there and back:
//!
//! ```text
//! %before = OpLoad %stack
//!           OpStore %copy %before
//!           OpFunctionCall %push %copy
//! %after  = OpLoad %copy
//!           OpStore %stack %after
//! ```
//!
//! An array in memory would be moved twice at each call. So if nothing between those steps touches either variable, the
//! callee gets the original, and the last store is left out. The copy keeps its values, but is usually dead.

use dixel_ir::Value;
use spirv::{Decoration, Op};

use crate::{
    binary::{Id, Inst},
    pointers::Root,
    reader::{Reader, Term},
    types::Ty,
};

/// What is smaller than this seldom lies in memory.
const LEAST_SCALARS: u32 = 8;
/// On each side of the call.
const MAX_SEARCHED: usize = 256;

pub struct Loan {
    pub original: Value,
    pub copy: Value,
    /// The offset of the store that is left out.
    pub return_store: u32,
}

/// Those of a call's block up to the next call, from the nearest on.
fn beside<'i, 'a: 'i>(insts: impl Iterator<Item = &'i Inst<'a>>) -> Vec<Inst<'a>> {
    let code = insts.copied().filter(|inst| inst.op != Op::Line);
    code.take_while(|inst| inst.op != Op::FunctionCall).take(MAX_SEARCHED).collect()
}

impl Reader<'_> {
    /// `copy` is an argument of the call at `position` in `block`.
    pub fn loan(&self, block: &[Inst], position: usize, copy: Id) -> Option<Loan> {
        let copy_address = self.whole_local(copy)?;
        let pointee = self.type_of(copy).and_then(|ty| self.pointee(ty)).ok()?;
        let declared = self.module.declared(pointee).ok()?;
        if declared.scalars < LEAST_SCALARS || matches!(declared.ty, Ty::Number(..)) {
            return None;
        }
        let (earlier, later) = (beside(block[..position].iter().rev()), beside(block[position + 1..].iter()));

        let filled = earlier.iter().position(|inst| stored_to(inst, copy).is_some())?;
        let before = stored_to(&earlier[filled], copy)?;
        let first = earlier.iter().position(|inst| inst.op == Op::Load && inst.ids(1).next() == Some(before))?;
        let original = earlier[first].ids(2).next()?;
        // The callee may also get a parameter that is the same variable.
        let original_address =
            self.whole_local(original).filter(|_| !self.module.has(original, Decoration::Aliased))?;
        let last = later.iter().position(|inst| stored_to(inst, original).is_some())?;
        let after = stored_to(&later[last], original)?;
        let is_read_back = |inst: &Inst| inst.op == Op::Load && inst.rest(1).starts_with(&[after.0, copy.0]);

        // The five instructions mention the original twice and the copy three times. No other may.
        let window = || earlier[..=first].iter().chain([&block[position]]).chain(&later[..=last]);
        let mentions =
            |address| window().flat_map(|inst| inst.ids(0)).filter(|&id| self.leads_into(id, address)).count();
        let is_private = mentions(original_address) == 2 && mentions(copy_address) == 3;
        let is_loan = is_private && filled < first && later[..last].iter().any(is_read_back);
        is_loan.then_some(Loan { original: original_address, copy: copy_address, return_store: later[last].offset })
    }

    fn leads_into(&self, id: Id, variable: Value) -> bool {
        let term = self.locals.get(id.index()).map(|local| local.term);
        matches!(term, Some(Term::Pointer(kept)) if self.pointer_at(kept).root == Root::Local(variable))
    }
}

/// The value, if this is a store through `pointer`.
fn stored_to(inst: &Inst, pointer: Id) -> Option<Id> {
    match *inst.operands {
        [target, value, ..] if inst.op == Op::Store && Id(target) == pointer => Some(Id(value)),
        _ => None,
    }
}
