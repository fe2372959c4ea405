//! `if` and `switch`.

use dixel_ir::{Hint, Operand, Result, op::Op};
use dixel_spec::{bitcode::BinaryOp, ops::Lanes};

use super::{Choice, Frame, Switch, mark_of};
use crate::{
    low::{self, Ty, Val},
    lower::{Lowerer, ssa::Exit},
};

/// The most instructions that are run needlessly to turn an `if` into selects.
const MAX_SPECULATED: usize = 10;

impl Lowerer<'_> {
    pub(super) fn begin_if(&mut self, condition: Val, hint: Option<Hint>) {
        if let Some(known) = self.b.as_bits(condition) {
            self.cursor.skipping = known == 0;
            return self.s.frames.push(Frame::Known { takes_else: known == 0 });
        }
        let (join, from, position) = (self.new_join(), self.b.current(), self.b.body.len());
        let arms = [self.b.new_label(), self.b.new_label()];
        let (tested, then) =
            self.b.with_constant(BinaryOp::Xor, condition).map_or((condition, 0), |(flipped, _)| (flipped, 1));
        let branch = self.b.effect(low::Op::Branch, Ty::VOID, &[arms[then], arms[1 - then], tested]);
        self.b.set_mark(branch, mark_of(hint));
        self.begin_block(arms[0], from, Some(Exit { branch, target: then }));
        let pending = Some(Exit { branch, target: 1 - then });
        self.s.frames.push(Frame::If(Choice {
            join,
            from,
            condition,
            position,
            arms,
            pending,
            may_flatten: hint != Some(Hint::Branch),
        }));
    }

    pub(super) fn begin_else(&mut self, choice: &mut Choice) {
        if let Some(exit) = choice.pending.take() {
            choice.join = self.jump(choice.join);
            self.s.ssa.rewind(&choice.join);
            self.begin_block(choice.arms[1], choice.from, Some(exit));
        }
    }

    pub(super) fn end_if(&mut self, choice: Choice) -> Result<()> {
        let (join, b) = (self.jump(choice.join), &mut *self.b);
        let is_scaffolding = |value| {
            choice.arms.contains(&value) || (b[value].op == low::Op::Branch && b.operands(value) == [join.label])
        };
        let arms = &b.body[choice.position + 1..];
        let is_short = choice.may_flatten && join.edge_count == 2 && arms.len() <= MAX_SPECULATED + 4;
        if !is_short || !arms.iter().all(|&value| is_scaffolding(value) || can_speculate(&b[value])) {
            return self.merge(join, None);
        }
        let kept: Vec<_> = arms.iter().copied().filter(|&value| !is_scaffolding(value)).collect();
        b.body.truncate(choice.position);
        b.body.extend(kept);
        self.resume(choice.from);
        self.merge(join, Some(choice.condition))
    }

    pub(super) fn begin_switch(&mut self, selector: Operand, hint: Option<Hint>) {
        let (ir, selector) = (self.ir, self.scalar(selector));
        let is_marker = |op: Op| matches!(op, Op::Case | Op::Default | Op::End);
        let markers = self.rest_of_region().filter(|&(position, direct)| direct && is_marker(ir.insts[position].op));
        let markers: Vec<_> = markers.map(|(position, _)| position).collect();
        let end = markers[markers.len() - 1];
        self.s.ssa.work += end - self.cursor.next;

        // Adjacent markers lead to the same code, which starts at the last of them.
        let (mut cases, mut default, mut entry) = (Vec::new(), end, end);
        for (index, &position) in markers.iter().enumerate().rev() {
            entry = if markers.get(index + 1) == Some(&(position + 1)) { entry } else { position };
            let inst = &ir.insts[position];
            default = if inst.op == Op::Default { entry } else { default };
            cases.extend(ir.operands(inst).iter().rev().filter_map(|value| Some((value.as_u32()?, entry))));
        }

        let is_continuing = self.s.ssa.add_slots(1, self.b.i1(false));
        let (exit, from) = (self.new_join(), self.b.current());
        let known = self.b.as_u32(selector).or(cases.is_empty().then_some(0));
        let entries = if let Some(known) = known {
            vec![(cases.iter().find(|&&(value, _)| value == known).map_or(default, |&(_, entry)| entry), None)]
        } else {
            let mut positions: Vec<_> = cases.iter().map(|&(_, entry)| entry).chain([default]).collect();
            positions.sort_unstable();
            positions.dedup();
            let labels: Vec<_> = positions.iter().map(|_| self.b.new_label()).collect();
            let label = |entry| labels[positions.partition_point(|&position| position < entry)];
            let mut operands = vec![selector, label(default)];
            cases.iter().rev().for_each(|&(value, entry)| operands.extend([self.b.i32(value), label(entry)]));
            let switch = self.b.effect(low::Op::Switch, Ty::VOID, &operands);
            self.b.set_mark(switch, mark_of(hint));
            positions.into_iter().zip(labels.into_iter().map(Some)).rev().collect()
        };
        self.cursor.is_open = false;
        self.s.frames.push(Frame::Switch(Switch { exit, from, entries, has_return: false, is_continuing }));
    }

    pub(super) fn begin_case(&mut self, switch: &mut Switch, position: usize) -> Result<()> {
        match switch.entries.pop_if(|&mut (entry, _)| entry == position) {
            None => {}
            Some((_, None)) => self.resume(switch.from),
            Some((_, Some(label))) => {
                let falls_in = self.cursor.is_open.then(|| self.s.ssa.sibling(&switch.exit, self.b.new_label()));
                let falls_in = falls_in.map(|join| self.jump(join));
                self.s.ssa.rewind(&switch.exit);
                self.begin_block(label, switch.from, None);
                if let Some(join) = falls_in.map(|join| self.jump(join)) {
                    self.merge(join, None)?;
                }
            }
        }
        Ok(())
    }
}

fn can_speculate(inst: &low::Inst) -> bool {
    match inst.op {
        low::Op::Binary(BinaryOp::Div | BinaryOp::UDiv | BinaryOp::Rem | BinaryOp::URem) => inst.ty.is_float(),
        low::Op::Binary(_) | low::Op::Cast(_) | low::Op::Compare(_) | low::Op::Select | low::Op::ExtractValue(_) => {
            true
        }
        low::Op::Call(op) => {
            op.info().lanes == Lanes::Solo && matches!(op.info().class, "unary" | "binary" | "tertiary")
        }
        _ => false,
    }
}
