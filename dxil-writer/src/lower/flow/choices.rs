//! `if` and `switch`.

use dixel_ir::{Hint, Operand, Result, op::Op};
use dixel_spec::{
    bitcode::BinaryOp,
    ops::{Class, Lanes},
};

use super::{Choice, Frame, Switch, mark_of};
use crate::{
    low::{self, Ty, Val},
    lower::{
        Arguments, Lowerer,
        ssa::{Exit, Join},
    },
};

/// The most instructions that are run needlessly to turn an `if` into selects.
const MAX_SPECULATED: usize = 10;
/// Each `if` of a chain hands on all the edges of those inside it, so a long chain is cut into runs.
const MAX_HANDED_EDGES: u32 = 16;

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
            return if self.share_outer_join(&join) { Ok(()) } else { self.merge(join, None) };
        }
        let kept: Arguments = arms.iter().copied().filter(|&value| !is_scaffolding(value)).collect();
        b.body.truncate(choice.position);
        b.body.extend(kept);
        self.resume(choice.from);
        self.merge(join, Some(choice.condition))
    }

    /// An `if` that ends an arm of another, as `else if` does, needs no phis of its own: its paths meet at the other's.
    fn share_outer_join(&mut self, join: &Join) -> bool {
        let ends_arm = self.ir.insts.get(self.cursor.next).is_some_and(|next| matches!(next.op, Op::Else | Op::End));
        let is_worthwhile = ends_arm && (2..=MAX_HANDED_EDGES).contains(&join.edge_count);
        let (true, Some(Frame::If(Choice { join: outer, .. }))) = (is_worthwhile, self.s.frames.last_mut()) else {
            return false;
        };
        let label = outer.label;
        self.s.ssa.hand_over(join, outer, |exit| self.b.set_operand(exit.branch, exit.target, label));
        true
    }

    pub(super) fn begin_switch(&mut self, selector: Operand, hint: Option<Hint>) {
        let (ir, selector) = (self.ir, self.scalar(selector));
        let (mut cases, mut default, mut end) = (std::mem::take(&mut self.s.stacks.cases), None, 0);
        cases.clear();
        // Adjacent markers lead to the same code, which starts at the last of them.
        let (mut entry, is_marker) =
            (0, |position: usize| matches!(ir.insts[position].op, Op::Case | Op::Default | Op::End));
        for (position, _) in self.rest_of_region().filter(|&(position, direct)| direct && is_marker(position)) {
            entry = entry.max(position);
            while ir.insts[entry].op != Op::End && is_marker(entry + 1) {
                entry += 1;
            }
            let inst = &ir.insts[position];
            (default, end) = (default.or((inst.op == Op::Default).then_some(entry)), position);
            cases.extend(ir.operands(inst).iter().filter_map(|value| Some((value.as_u32()?, entry))));
        }
        self.s.ssa.work += end - self.cursor.next;

        let (is_continuing, default) = (self.s.ssa.add_slots(1, self.b.i1(false)), default.unwrap_or(end));
        let (exit, from, first_entry) = (self.new_join(), self.b.current(), self.s.stacks.entries.len());
        cases.retain(|&(_, entry)| entry != default);
        let branch = match self.b.as_u32(selector).or(cases.is_empty().then_some(0)) {
            Some(known) => {
                let entry = cases.iter().find(|&&(value, _)| value == known).map_or(default, |&(_, entry)| entry);
                self.s.stacks.entries.push((entry, 0..0));
                None
            }
            None => Some(self.branch_to_cases(selector, &cases, default, hint)),
        };
        (self.s.stacks.cases, self.cursor.is_open) = (cases, false);
        self.s.frames.push(Frame::Switch(Switch { exit, from, branch, first_entry, has_return: false, is_continuing }));
    }

    /// `cases` are in the order of their entries.
    fn branch_to_cases(&mut self, selector: Val, cases: &[(u32, usize)], default: usize, hint: Option<Hint>) -> Val {
        self.with_list(|Lowerer { b, s, .. }, operands| {
            let entries = &mut s.stacks.entries;
            let first = entries.len();
            operands.extend([selector, b.new_label()]);
            for same in cases.chunk_by(|a, b| a.1 == b.1) {
                let (label, start) = (b.new_label(), operands.len());
                same.iter().for_each(|&(value, _)| operands.extend([b.i32(value), label]));
                entries.push((same[0].1, start + 1..operands.len()));
            }
            let before_default = entries[first..].partition_point(|&(entry, _)| entry < default);
            entries.insert(first + before_default, (default, 1..2));
            // The walk pops them as it meets them.
            entries[first..].reverse();
            let switch = b.effect(low::Op::Switch, Ty::VOID, operands);
            b.set_mark(switch, mark_of(hint));
            switch
        })
    }

    pub(super) fn begin_case(&mut self, switch: &Switch, position: usize) -> Result<()> {
        let is_own = self.s.stacks.entries.len() > switch.first_entry;
        let Some((_, targets)) = self.s.stacks.entries.pop_if(|(entry, _)| is_own && *entry == position) else {
            return Ok(());
        };
        let Some(branch) = switch.branch else {
            self.resume(switch.from);
            return Ok(());
        };
        let label = self.b.operands(branch)[targets.start];
        if !self.cursor.is_open {
            self.s.ssa.rewind(&switch.exit);
            self.begin_block(label, switch.from, None);
            return Ok(());
        }
        // The case before falls into this one's own block. That is DXC's shape, which translators expect.
        let mut join = self.jump(self.s.ssa.sibling(&switch.exit, label));
        self.s.ssa.rewind(&switch.exit);
        for target in targets.step_by(2) {
            self.s.ssa.add_edge(&mut join, switch.from, Exit { branch, target });
        }
        self.merge(join, None)
    }
}

fn can_speculate(inst: &low::Inst) -> bool {
    match inst.op {
        low::Op::Binary(BinaryOp::Div | BinaryOp::UDiv | BinaryOp::Rem | BinaryOp::URem) => inst.ty.is_float(),
        low::Op::Binary(_) | low::Op::Cast(_) | low::Op::Compare(_) | low::Op::Select | low::Op::ExtractValue(_) => {
            true
        }
        low::Op::NonUniform => true,
        low::Op::Call(op) => {
            op.info().lanes == Lanes::Solo && matches!(op.info().class, Class::Unary | Class::Binary | Class::Tertiary)
        }
        _ => false,
    }
}
