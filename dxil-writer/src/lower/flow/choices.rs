//! `if` and `switch`, with if-conversion of short arms.

use dixel_ir::{Hint, Run};
use dixel_legalise::{Edge, JoinId, Kind, Position};
use dixel_spec::{
    bitcode::BinaryOp,
    ops::{Class, Lanes},
};

use super::{Exit, mark_of};
use crate::{
    low::{self, Block, Ty, Val},
    lower::{Arguments, Lowerer},
};

/// The most instructions that are run needlessly to turn an `if` into selects.
const MAX_SPECULATED: usize = 10;
/// The labels and branches of two arms.
const SCAFFOLDING: usize = 4;
/// Each `if` of a chain hands on all the edges of those inside it, so a long chain is cut into runs.
const MAX_THREADED_EDGES: u32 = 16;

#[derive(Clone, Copy)]
pub struct Choice {
    pub join: JoinId,
    form: Form,
}

#[derive(Clone, Copy)]
enum Form {
    /// The `if` is never reached, or its condition is true.
    SkipsElse,
    /// The current block goes on in the `else`.
    SkipsThen,
    Branches(Fork),
}

#[derive(Clone, Copy)]
struct Fork {
    from: Block,
    condition: Val,
    /// Where the branch is in the body.
    position: usize,
    arms: [Val; 2],
    to_else: Exit,
    may_flatten: bool,
}

impl Lowerer<'_> {
    fn condition_of(&mut self, join: JoinId) -> Val {
        let Some(condition) = self.program[join].condition else { unreachable!("a choice has a condition") };
        self.value(condition)
    }

    /// What a condition or selector is here, if it is a constant or a branch on it has led here.
    fn known_value(&self, value: Val) -> Option<u32> {
        match self.s.flow.known_values.get(value) {
            Some(&(block, known)) if self.b.dominates_current(block) => Some(known),
            _ => self.b.as_u32(value),
        }
    }

    /// Notes the selector's value in the block that has just begun, which only this target of a switch leads to.
    pub(super) fn note_case(&mut self, Exit { branch, target }: Exit) {
        let operands = self.b.operands(branch);
        if let Some(case) = self.b.as_u32(operands[target - 1]) {
            self.s.flow.known_values.insert(operands[0], (self.b.current(), case));
        }
    }

    pub(super) fn begin_if(&mut self, join: JoinId, hint: Option<Hint>) {
        let form = if self.s.flow.is_open { self.fork(join, hint) } else { Form::SkipsElse };
        self.s.flow.choices.push(Choice { join, form });
    }

    fn fork(&mut self, join: JoinId, hint: Option<Hint>) -> Form {
        let condition = self.condition_of(join);
        let negated = self.b.with_constant(BinaryOp::Xor, condition).map(|(negated, _)| negated);
        let tested = negated.unwrap_or(condition);
        if let Some(truth) = self.known_value(tested) {
            self.s.flow.is_open = (truth != 0) != negated.is_some();
            return if self.s.flow.is_open { Form::SkipsElse } else { Form::SkipsThen };
        }
        let (from, position) = (self.b.current(), self.b.body.len());
        let arms = [self.b.new_label(), self.b.new_label()];
        let then = usize::from(negated.is_some());
        let branch = self.b.effect(low::Op::Branch, Ty::VOID, &[arms[then], arms[1 - then], tested]);
        self.b.set_mark(branch, mark_of(hint));
        self.begin_block(arms[0], from, Some(Exit { branch, target: then }));
        let to_else = Exit { branch, target: 1 - then };
        Form::Branches(Fork { from, condition, position, arms, to_else, may_flatten: hint != Some(Hint::Branch) })
    }

    pub(super) fn begin_else(&mut self) {
        match self.s.flow.choices.last().map(|choice| choice.form) {
            Some(Form::SkipsThen) => self.s.flow.is_open = true,
            Some(Form::Branches(fork)) => self.begin_block(fork.arms[1], fork.from, Some(fork.to_else)),
            _ => {}
        }
    }

    /// `position` is that of its `Merge`.
    pub(super) fn end_if(&mut self, Choice { join, form }: Choice, position: Position) {
        if let Form::Branches(fork) = form
            && self.flatten(join, fork)
        {
            self.merge_by_selects(join, fork.condition);
        } else if let Some(onward) = self.edge_to_outer_if(join, position) {
            self.thread_edges(join, onward);
        } else {
            self.merge(join);
        }
    }

    /// Puts the instructions of both arms in a row, if they are few and harmless. Tells whether it did.
    fn flatten(&mut self, join: JoinId, fork: Fork) -> bool {
        let is_short = self.b.body.len() - (fork.position + 1) <= MAX_SPECULATED + SCAFFOLDING;
        if !fork.may_flatten || !is_short || self.s.flow.joins[join.index()].edge_count != 2 {
            return false;
        }
        let (label, b) = (self.label_of(join), &*self.b);
        let is_scaffolding =
            |value| fork.arms.contains(&value) || (b[value].op == low::Op::Branch && b.operands(value) == [label]);
        let kept: Arguments =
            b.body[fork.position + 1..].iter().copied().filter(|&value| !is_scaffolding(value)).collect();
        if !kept.iter().all(|&value| can_speculate(&b[value])) {
            return false;
        }
        self.b.body.truncate(fork.position);
        self.b.body.extend(kept);
        self.resume(fork.from);
        true
    }

    /// An `if` that ends an arm of another, as `else if` does, needs no phis of its own: its paths meet at the other's.
    /// If the other's second arm meets there too, then all that leaves this one goes through the other's phis.
    fn edge_to_outer_if(&self, join: JoinId, position: Position) -> Option<Edge> {
        let Kind::Jump(onward) = self.program.insts.get(position.index() + 1)?.kind else { return None };
        let is_outer_if = self.s.flow.choices.last()?.join == onward.join && self.program[onward.join].edge_count == 2;
        (is_outer_if && (2..=MAX_THREADED_EDGES).contains(&self.s.flow.joins[join.index()].edge_count))
            .then_some(onward)
    }

    pub(super) fn switch(&mut self, exit: JoinId, cases: Run, default: JoinId, hint: Option<Hint>) {
        let (selector, cases) = (self.condition_of(exit), &self.program.cases[cases.range()]);
        if let Some(known) = self.known_value(selector) {
            let join = cases.iter().find(|case| case.value == known).map_or(default, |case| case.join);
            return self.jump(Edge { join, number: 0 });
        }
        let branch = self.with_list(|lowerer, operands| {
            operands.extend([selector, lowerer.label_of(default)]);
            for case in cases {
                operands.extend([lowerer.b.i32(case.value), lowerer.label_of(case.join)]);
            }
            lowerer.b.effect(low::Op::Switch, Ty::VOID, operands)
        });
        self.b.set_mark(branch, mark_of(hint));
        self.s.flow.is_open = false;
        self.s.flow.arm = None;
        let joins = [default].into_iter().chain(cases.iter().map(|case| case.join));
        for (join, target) in joins.zip((1..).step_by(2)) {
            self.add_edge(Edge { join, number: 0 }, self.b.current(), Exit { branch, target });
        }
    }
}

fn can_speculate(inst: &low::Inst) -> bool {
    match inst.op {
        low::Op::Binary(BinaryOp::Div | BinaryOp::UDiv | BinaryOp::Rem | BinaryOp::URem) => inst.ty.is_float(),
        low::Op::Binary(_) | low::Op::Cast(_) | low::Op::Compare(_) | low::Op::Select | low::Op::ExtractValue(_) => {
            true
        }
        low::Op::Call(op) => {
            op.info().lanes == Lanes::Solo && matches!(op.info().class, Class::Unary | Class::Binary | Class::Tertiary)
        }
        _ => false,
    }
}
