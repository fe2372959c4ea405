//! The globals that a call may write. Only a call inside a loop needs them, so they are found when one first asks.

use std::collections::BinaryHeap;

use dixel_ir::{self as ir, Contents, Function, GlobalId, heap_sort};

/// The callees' globals are not copied in, which would be quadratic in a chain of calls.
struct OwnWrites {
    globals: Vec<GlobalId>,
    /// Those that may write a global.
    callees: Vec<Function>,
}

#[derive(Default)]
pub struct WrittenGlobals {
    /// By function, as far as any has been asked for.
    of_function: Vec<OwnWrites>,
}

impl WrittenGlobals {
    pub fn clear(&mut self) {
        self.of_function.clear();
    }

    /// Those of a function and its callees. One that several of them write comes several times.
    pub fn of(&mut self, ir: &Contents, function: Function) -> impl Iterator<Item = GlobalId> {
        // Functions call only earlier ones, so going in order needs no recursion.
        while self.of_function.len() <= function.index() {
            let own = self.own_writes(ir, Function::at(self.of_function.len()));
            self.of_function.push(own);
        }
        // By taking the latest first, all calls of one function wait side by side.
        let (all, mut waiting) = (&self.of_function, BinaryHeap::new());
        let reached = std::iter::successors(Some(function), move |&caller| {
            waiting.extend(&all[caller.index()].callees);
            std::iter::from_fn(|| waiting.pop()).find(|&next| next != caller)
        });
        reached.flat_map(|function| all[function.index()].globals.iter().copied())
    }

    fn own_writes(&self, ir: &Contents, function: Function) -> OwnWrites {
        let mut callees = Vec::new();
        for inst in &ir.insts[ir.function(function).insts.clone()] {
            if let &[ir::Operand::Function(callee), ..] = ir.operands(inst)
                && let theirs = &self.of_function[callee.index()]
                && !(theirs.globals.is_empty() && theirs.callees.is_empty())
            {
                callees.push(callee);
            }
        }
        heap_sort(&mut callees);
        callees.dedup();
        OwnWrites { globals: ir.written_globals(function), callees }
    }
}
