//! What an entry point reaches: the instructions of its functions, and the global variables that those mention.

use dixel_ir::Result;
use rustc_hash::FxHashSet;
use spirv::Op;

use crate::{
    binary::{Id, Ids, Inst},
    module::{Definition, Module, Set},
    outline::Body,
    reader::Few,
};

impl Module<'_> {
    /// Calls `visit` for a function, and for all that it leads to.
    #[inline]
    pub fn for_each_reached(&self, function: Id, mut visit: impl FnMut(Id, Body)) -> Result<()> {
        let (mut reached, mut waiting) = (FxHashSet::default(), Few::from_slice(&[function]));
        while let Some(function) = waiting.pop() {
            let body = self.function(function)?;
            for &position in body.landmarks {
                let inst = &self.insts[position as usize];
                if inst.op == Op::FunctionCall {
                    waiting.extend(Some(inst.id(2)?).filter(|&callee| reached.insert(callee)));
                }
            }
            visit(function, body);
        }
        Ok(())
    }

    /// The operands of an instruction that may be pointers to variables.
    #[inline(always)]
    pub fn possible_pointers<'i>(&self, inst: &Inst<'i>) -> Ids<'i> {
        Ids(match inst.op {
            Op::Store | Op::CopyMemory => inst.operands.get(..2).unwrap_or_default(),
            Op::AtomicStore | Op::EmitMeshTasksEXT | Op::TraceRayKHR | Op::ExecuteCallableKHR => inst.operands,
            Op::FunctionCall | Op::Variable => inst.rest(3),
            // The other sets only describe or print, and some have literals.
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => {
                let set = self.definition(Id(inst.word_or_zero(2)));
                if matches!(set, Definition::Set(Set::Glsl)) { inst.rest(4) } else { &[] }
            }
            // These have a literal where others have a pointer, and it may equal a variable's id.
            Op::Function | Op::LoopMerge | Op::Switch | Op::Line => &[],
            _ if matches!(inst.operands, &[first, ..] if self.is_variable(Id(first))) => &inst.operands[..1],
            _ => inst.rest(2).get(..1).unwrap_or_default(),
        })
    }
}
