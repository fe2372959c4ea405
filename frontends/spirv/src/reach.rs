//! What an entry point reaches: the instructions of its functions, and the global variables that those mention.

use dixel_ir::Result;
use rustc_hash::FxHashSet;
use spirv::Op;

use crate::{
    binary::{Id, Inst},
    module::Module,
    reader::Few,
};

impl<'a> Module<'a> {
    /// Calls `visit` for each instruction of a function and of all that it leads to, with its function and its position.
    #[inline]
    pub fn for_each_reached(&self, function: Id, mut visit: impl FnMut(Id, usize)) -> Result<()> {
        let (mut reached, mut waiting) = (FxHashSet::default(), Few::from_slice(&[function]));
        while let Some(function) = waiting.pop() {
            for position in self.function(function)? {
                let inst = self.insts[position];
                if inst.op == Op::FunctionCall {
                    waiting.extend(Some(inst.id(2)?).filter(|&callee| reached.insert(callee)));
                }
                visit(function, position);
            }
        }
        Ok(())
    }

    /// The global variables that an instruction has a pointer to.
    #[inline]
    pub fn mentioned_by(&self, inst: Inst<'a>) -> impl Iterator<Item = Id> {
        let pointers = match inst.op {
            Op::Store
            | Op::CopyMemory
            | Op::AtomicStore
            | Op::EmitMeshTasksEXT
            | Op::TraceRayKHR
            | Op::ExecuteCallableKHR => inst.operands,
            Op::FunctionCall => inst.rest(3),
            Op::ExtInst => inst.rest(4),
            Op::CompositeExtract | Op::VectorShuffle | Op::Line => &[],
            _ if matches!(inst.operands, &[first, ..] if self.is_variable(Id(first))) => &inst.operands[..1],
            _ => inst.rest(2).get(..1).unwrap_or_default(),
        };
        pointers.iter().map(|&id| Id(id)).filter(|&id| self.is_variable(id))
    }
}
