//! Structured blocks to the IR's regions.
//!
//! The walk follows branches from the first block, with a stack of the constructs that it is in. A branch leads on to the
//! next block, or ends the innermost construct, or is a `break` or `continue`.

mod blocks;
mod switches;

use std::ops::Range;

pub use blocks::{Blocks, Homes};
use dixel_ir::{Building, Hint, Result, Value, bail, ensure};
use dixel_spec::triple::Stage;
use spirv::{LoopControl, Op, SelectionControl};
use switches::Switch;

use crate::{
    binary::{Id, Inst},
    limits,
    outline::Body,
    reader::Reader,
};

enum Construct {
    /// `otherwise` is the arm that is yet to come. Without a merge of its own, it ends where what it is in does.
    If {
        merge: Option<Id>,
        otherwise: Option<Id>,
        /// The steps that its first arm has taken. It is empty until that has ended.
        first_arm: Range<usize>,
    },
    Loop {
        header: Id,
        merge: Id,
        continuing: Id,
        is_continuing: bool,
    },
    Switch(Switch),
}

/// What a branch amounts to.
#[derive(Clone, Copy, PartialEq)]
enum Edge {
    Next(Id),
    /// The end of the innermost construct's current part.
    End,
    Break,
    Continue,
    /// A loop's `break`, from inside a switch.
    BreakLoop(Id),
}

struct Walk<'r, 'a> {
    reader: &'r mut Reader<'a>,
    blocks: Blocks<'a>,
    constructs: Vec<Construct>,
}

impl Reader<'_> {
    pub fn body(&mut self, body: Body) -> Result<()> {
        let blocks = self.find_blocks(body)?;
        let mut next = blocks.first();
        let mut walk = Walk { reader: self, blocks, constructs: Vec::new() };
        while next.is_some() || !walk.constructs.is_empty() {
            next = match next {
                Some(label) => walk.block(label)?,
                None => walk.end_part()?,
            };
        }
        // The IR may not see that every way has returned.
        if self.shader.frame.result == dixel_ir::Type::VOID { Ok(()) } else { self.return_nothing() }
    }
}

impl Walk<'_, '_> {
    /// Translates a block. Gives the next, unless the innermost construct's current part has ended.
    fn block(&mut self, label: Id) -> Result<Option<Id>> {
        let block = self.blocks.get_mut(label)?;
        let (code, merge, terminator) = (block.code.clone(), block.merge, block.terminator);
        if let Some(earlier) = block.visit.replace(self.reader.steps) {
            let message = "the control flow is not structured";
            ensure!(self.is_in_other_arm(earlier), "{message}: block {label} is reached in two ways");
        }
        let reader = &mut *self.reader;
        reader.steps += code.len() + 1;
        ensure!(reader.steps <= limits::STEPS, Limit, "the shader has more than {} instructions", limits::STEPS);
        reader.visit = reader.steps as u32;
        if let Some(merge @ Inst { op: Op::LoopMerge, .. }) = merge {
            self.begin_loop(label, merge)?;
        }
        let reader = &mut *self.reader;
        let code = &reader.module.insts[code];
        for (position, inst) in code.iter().enumerate() {
            reader.current = Some(inst);
            match inst.op {
                Op::Phi => {
                    let Some(&arrival) = self.blocks.arrivals.get(&inst.id(1)?) else {
                        bail!("the first block has a phi")
                    };
                    reader.b.load(arrival).and_then(|value| reader.define_value(inst, value))?;
                }
                // It recurses, so it stays out of the large frames of the rest.
                Op::FunctionCall => reader.call(code, position).and_then(|value| reader.define_value(inst, value))?,
                Op::ControlBarrier if reader.shader.stage == Stage::Hull => {
                    reader.pass_barrier(self.constructs.iter().any(|it| matches!(it, Construct::Loop { .. })))?
                }
                _ => reader.instruction(inst)?,
            }
        }
        reader.current = Some(terminator);
        // A phi that is not reached next gets another value before it is.
        for &(phi, value) in &self.blocks.get(label)?.outgoing {
            reader.value(value).and_then(|value| reader.b.store(self.blocks.arrivals[&phi], value))?;
        }
        let selection = merge.filter(|merge| merge.op == Op::SelectionMerge);
        match terminator.op {
            Op::Branch => self.follow(terminator.id(0)?),
            Op::BranchConditional => self.branch(terminator, selection),
            Op::Switch => self.begin_switch(terminator, selection),
            // The function ends here anyway.
            Op::Return if self.constructs.is_empty() && !self.reader.is_stepped() => Ok(None),
            _ => self.reader.leave(terminator).map(|()| None),
        }
    }

    /// The two arms of an `if` may meet before its merge. Each then gets a copy of what they share.
    fn is_in_other_arm(&self, step: usize) -> bool {
        self.constructs.iter().any(|it| matches!(it, Construct::If { first_arm, .. } if first_arm.contains(&step)))
    }

    fn begin_loop(&mut self, header: Id, merge: &Inst) -> Result<()> {
        let (reader, continuing) = (&mut *self.reader, merge.id(1)?);
        let control = LoopControl::from_bits_truncate(merge.word(2)?);
        let hint = [(LoopControl::UNROLL, Hint::Unroll), (LoopControl::DONT_UNROLL, Hint::Loop)];
        let hint = hint.into_iter().find(|&(bit, _)| control.contains(bit)).map(|(_, hint)| hint);
        if reader.options.bounds_loops { reader.b.begin_bounded_loop() } else { reader.b.begin_loop() }?;
        hint.map_or(Ok(()), |hint| reader.b.hint(hint))?;
        self.constructs.push(Construct::Loop { header, merge: merge.id(0)?, continuing, is_continuing: false });
        Ok(())
    }

    fn edge(&mut self, target: Id) -> Result<Edge> {
        self.blocks.get_mut(target)?.is_reached = true;
        // Whether every construct so far ends where the one around it does, and whether one was a switch.
        let (mut is_at_end, mut is_in_switch) = (true, false);
        for construct in self.constructs.iter().rev() {
            match *construct {
                Construct::If { merge: None, .. } => continue,
                Construct::If { merge: Some(merge), .. } if merge == target => {
                    ensure!(is_at_end, "the control flow is not structured: a branch leaves two constructs at once");
                    return Ok(Edge::End);
                }
                Construct::If { .. } => {}
                Construct::Switch(ref switch) if switch.merge == target && !is_in_switch => return Ok(Edge::Break),
                Construct::Switch(ref switch) if switch.next_label() == Some(target) && is_at_end => {
                    return Ok(Edge::End);
                }
                Construct::Switch(_) => is_in_switch = true,
                Construct::Loop { merge, .. } if merge == target => {
                    return Ok(if is_in_switch { Edge::BreakLoop(merge) } else { Edge::Break });
                }
                Construct::Loop { header, continuing, is_continuing, .. } => {
                    let end = if is_continuing { header } else { continuing };
                    return Ok(match target == end {
                        true if is_at_end => Edge::End,
                        true => Edge::Continue,
                        false => Edge::Next(target),
                    });
                }
            }
            is_at_end = false;
        }
        Ok(Edge::Next(target))
    }

    fn follow(&mut self, target: Id) -> Result<Option<Id>> {
        self.edge(target).and_then(|edge| self.take(edge))
    }

    fn take(&mut self, edge: Edge) -> Result<Option<Id>> {
        match edge {
            Edge::Next(label) => return Ok(Some(label)),
            Edge::End => {}
            Edge::Break => self.reader.b.break_()?,
            Edge::Continue => self.reader.b.continue_()?,
            Edge::BreakLoop(merge) => self.break_through_switch(merge)?,
        }
        Ok(None)
    }

    fn branch(&mut self, inst: &Inst, selection: Option<&Inst>) -> Result<Option<Id>> {
        let (condition, targets) = (self.reader.operand(inst, 0)?, [inst.id(1)?, inst.id(2)?]);
        let merge = selection.map(|selection| selection.id(0)).transpose()?;
        if targets[0] == targets[1] && merge.is_none() {
            return self.follow(targets[0]);
        }
        let first_arm = self.reader.steps..self.reader.steps;
        self.constructs.push(Construct::If { merge, otherwise: None, first_arm: first_arm.clone() });
        let edges = [self.edge(targets[0])?, self.edge(targets[1])?];
        let is_jump = |edge| !matches!(edge, Edge::Next(_) | Edge::End);
        // After a jump the other arm needs no region, which keeps a loop's body out of its test.
        if let (None, Some(jump)) = (merge, edges.into_iter().position(is_jump)) {
            self.constructs.pop();
            self.jump_if(condition, jump == 0, edges[jump])?;
            return self.take(edges[1 - jump]);
        }
        let is_negated = edges[0] == Edge::End;
        let condition = if is_negated { self.reader.b.not(condition)? } else { condition };
        let (first, second) = (usize::from(is_negated), usize::from(!is_negated));
        let otherwise = Some(targets[second]).filter(|&it| edges[second] != Edge::End && it != targets[first]);
        self.reader.b.begin_if(if targets[0] == targets[1] { true.into() } else { condition })?;
        self.hint(selection)?;
        self.constructs.pop();
        self.constructs.push(Construct::If { merge, otherwise, first_arm });
        self.take(edges[first])
    }

    fn jump_if(&mut self, condition: Value, wanted: bool, edge: Edge) -> Result<()> {
        let condition = if wanted { condition } else { self.reader.b.not(condition)? };
        self.when(condition, |walk| walk.take(edge).map(drop))
    }

    fn hint(&mut self, selection: Option<&Inst>) -> Result<()> {
        match selection.map(|it| it.word(1)).transpose()?.map(SelectionControl::from_bits_truncate) {
            Some(SelectionControl::FLATTEN) => self.reader.b.hint(Hint::Flatten),
            Some(SelectionControl::DONT_FLATTEN) => self.reader.b.hint(Hint::Branch),
            _ => Ok(()),
        }
    }

    /// Goes on to the next part of the innermost construct, or past its end.
    fn end_part(&mut self) -> Result<Option<Id>> {
        match self.constructs.pop() {
            Some(Construct::If { merge, otherwise: Some(target), first_arm }) => {
                self.reader.b.begin_else()?;
                let first_arm = first_arm.start..self.reader.steps;
                self.constructs.push(Construct::If { merge, otherwise: None, first_arm });
                self.follow(target)
            }
            Some(Construct::Loop { header, merge, continuing, is_continuing: false })
                if continuing != header && self.blocks.get(continuing)?.is_reached =>
            {
                self.reader.b.begin_continuing()?;
                self.constructs.push(Construct::Loop { header, merge, continuing, is_continuing: true });
                Ok(Some(continuing))
            }
            Some(Construct::If { merge: None, .. }) | None => self.reader.b.end().map(|()| None),
            Some(Construct::If { merge: Some(merge), .. } | Construct::Loop { merge, .. }) => {
                self.reader.b.end()?;
                self.merge_at(merge)
            }
            Some(Construct::Switch(switch)) => self.next_case(switch),
        }
    }

    fn merge_at(&mut self, merge: Id) -> Result<Option<Id>> {
        if self.blocks.get(merge)?.is_reached { self.follow(merge) } else { Ok(None) }
    }
}

impl Building for Walk<'_, '_> {
    fn builder(&mut self) -> &mut dixel_ir::Builder {
        self.reader.b
    }
}
