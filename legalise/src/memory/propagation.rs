//! Copy propagation between arrays in memory.
//!
//! ```text
//! g[i] = x;  h = g;  y = h[j];        becomes        g[i] = x;  y = g[j];
//! ```
//!
//! An array is read from its source if one whole copy is all that writes it, the copy is in no loop, and nothing after
//! the copy writes the source. Before the copy it is unset, so any value will do. Nothing then reads the array, and the
//! writer drops it with its loop.
//!
//! It holds for groupshared arrays too. No barrier can put another thread's write to the source after this thread's
//! copy, since the write comes first in the code.

use std::ops::Range;

use dixel_ir::op::Op;

use crate::{ArrayId, Kind, Operand, Place, Position, Program};

/// A loop that copies all of one array to another of the same length and space.
pub struct WholeCopy {
    pub to: ArrayId,
    pub from: ArrayId,
    pub code: Range<Position>,
}

#[derive(Clone, Copy)]
struct Writes {
    first: Position,
    last: Position,
    is_in_nested_loop: bool,
}

/// By array. `None` if the program calls another library, which may write anything.
fn find_writes(program: &Program) -> Option<Vec<Option<Writes>>> {
    let mut all: Vec<Option<Writes>> = vec![None; program.arrays.len()];
    let mut depth = 0;
    for (index, inst) in program.insts.iter().enumerate() {
        match &inst.kind {
            Kind::Loop { .. } => depth += 1,
            Kind::Repeat { .. } => depth -= 1,
            Kind::Operation(operation) if operation.op == Op::Call => return None,
            Kind::Operation(operation) if operation.op != Op::Load => {
                for &operand in program.operands_of(operation) {
                    if let Operand::Place(place) = operand
                        && let Place::Elements { array, .. } = program[place]
                    {
                        let last = Position::at(index);
                        let first = all[array.index()].map_or(last, |earlier| earlier.first);
                        all[array.index()] = Some(Writes { first, last, is_in_nested_loop: depth > 1 });
                    }
                }
            }
            _ => {}
        }
    }
    Some(all)
}

/// The program must be an entry point's, so that no other function sees its arrays. `copies` are in its order.
pub fn propagate_copies(program: &mut Program, copies: &[WholeCopy]) {
    let Some(writes) = find_writes(program) else { return };
    let mut sources: Vec<_> = (0..program.arrays.len()).map(ArrayId::at).collect();
    for WholeCopy { to, from, code } in copies {
        let is_only_write = writes[to.index()]
            .is_some_and(|it| code.contains(&it.first) && code.contains(&it.last) && !it.is_in_nested_loop);
        if is_only_write && writes[from.index()].is_none_or(|it| it.last < code.start) {
            sources[to.index()] = sources[from.index()];
        }
    }
    for index in 0..program.insts.len() {
        if let Kind::Operation(operation) = &program.insts[index].kind
            && let (Op::Load, &[Operand::Place(place)]) = (operation.op, program.operands_of(operation))
            && let Place::Elements { array, .. } = &mut program[place]
        {
            *array = sources[array.index()];
        }
    }
}
