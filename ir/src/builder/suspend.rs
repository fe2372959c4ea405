//! Building a callee while its caller is half built.
//!
//! A module lists callees first, and keeps the instructions of each function together. So the caller leaves the list
//! of functions while it is suspended, and when it ends its instructions move behind those that interrupted them:
//!
//! ```text
//! as appended:   main main f f f main g g main
//! once it ends:  f f f g g main main main main
//! ```
//!
//! None of its values can be used by then, so renumbering them is safe.

use super::Builder;
use crate::{Contents, Function, FunctionData, InstId, Operand, Result, Span, bail, ensure, verify::OpenRegions};

/// A half-built function.
#[must_use]
pub struct Suspended {
    function: FunctionData,
    regions: OpenRegions,
}

#[doc(hidden)]
impl Builder {
    /// Sets the current function aside, so that others can be built. It must later be closed by
    /// [`Self::end_function`], whose result takes the place of the one from [`Self::begin_function`].
    pub fn suspend(&mut self) -> Result<Suspended> {
        let Some(function) = self.contents.functions.pop_if(|_| !self.regions.is_empty()) else {
            bail!("there is no function to suspend")
        };
        Ok(Suspended { function, regions: self.regions.suspend() })
    }

    pub fn resume(&mut self, Suspended { mut function, regions }: Suspended) -> Result<()> {
        self.check_outside_function()?;
        function.insts.end = self.contents.insts.len();
        self.contents.functions.push(function);
        self.regions.resume(regions);
        Ok(())
    }

    /// As [`Self::end`], for a function that may have been suspended.
    pub fn end_function(&mut self) -> Result<Function> {
        self.end()?;
        ensure!(self.regions.is_empty(), "a region lacks an `end`");
        gather_last_function(&mut self.contents);
        Ok(Function::at(self.contents.functions.len() - 1))
    }
}

fn gather_last_function(Contents { functions, insts, spans, operands, .. }: &mut Contents) {
    let Some((last, earlier)) = functions.split_last_mut() else { return };
    let start = last.insts.start;
    let inside = earlier.iter().rev().take_while(|function| function.insts.end > start).count();
    if inside == 0 {
        return;
    }

    // The old positions, in their new order.
    let mut order = Vec::with_capacity(last.insts.len());
    let mut own = Vec::with_capacity(last.insts.len());
    let mut next = start;
    for callee in earlier.iter_mut().rev().take(inside).rev() {
        let old = callee.insts.clone();
        own.extend(next..old.start);
        next = old.end;
        callee.insts = start + order.len()..start + order.len() + old.len();
        order.extend(old);
    }
    own.extend(next..last.insts.end);
    last.insts.start = start + order.len();
    order.append(&mut own);

    permute(insts, start, &order);
    spans.resize(insts.len(), Span::Nowhere);
    permute(spans, start, &order);
    let mut renumbered = vec![InstId::at(0); order.len()];
    for (new, &old) in (start..).zip(&order) {
        renumbered[old - start] = InstId::at(new);
    }
    for source in earlier.iter_mut().rev().take(inside).flat_map(|callee| &mut callee.source) {
        source.renumber(|old| renumbered[old.index() - start]);
    }
    // A variable may start where the function was suspended, which is then its next instruction.
    let own = &order[last.insts.start - start..];
    let next_own = |old: InstId| InstId::at(last.insts.start + own.partition_point(|&it| it < old.index()));
    last.source.iter_mut().for_each(|source| source.renumber(next_own));
    for inst in &insts[start..] {
        for operand in &mut operands[inst.first_operand as usize..][..inst.operand_count as usize] {
            if let Operand::Inst(used) = operand {
                *used = renumbered[used.index() - start];
            }
        }
    }
}

fn permute<T: Copy>(items: &mut [T], start: usize, order: &[usize]) {
    let moved: Vec<_> = order.iter().map(|&old| items[old]).collect();
    items[start..].copy_from_slice(&moved);
}
