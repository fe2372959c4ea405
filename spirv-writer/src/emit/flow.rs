//! Control flow. [`Role`] says which construct each join becomes.

use dixel_ir::{Hint, Run, Scalar};
use dixel_legalise::{Edge, JoinId, Kind, Position, Program, Value};
use spirv::{LoopControl, Op, SelectionControl};

use super::Emitter;
use crate::{
    builder::{Id, Mark, Slot, Val, Word},
    plan::Role,
};

pub struct Flow {
    /// By join.
    targets: Vec<Target>,
    /// The open `if`s and loops, each with the innermost last.
    choices: Vec<Choice>,
    loops: Vec<Loop>,
    /// How many of the plan's blocks have been passed.
    passed_blocks: usize,
}

#[derive(Clone, Default)]
struct Target {
    label: Option<Id>,
    /// The blocks that have jumped here.
    predecessors: Vec<Id>,
    /// What each of them brings to each phi.
    incoming: Vec<Id>,
}

struct Choice {
    /// The block that ends with the branch.
    header: Id,
    arm: Arm,
    /// The branch's target for the second arm, and its label.
    otherwise: (Slot, Id),
    /// Where the first arm leads, if the branch goes there straight away.
    shortcut: Option<JoinId>,
}

/// An arm that holds nothing but a jump needs no block.
#[derive(Clone, Copy)]
struct Arm {
    target: Slot,
    before_label: Mark,
    after_label: Mark,
}

struct Loop {
    /// There is none for a block that is written as a loop.
    join: Option<JoinId>,
    header: Id,
    continuing: Id,
    /// For each phi, where its value from the end of the body goes.
    back_values: Vec<Slot>,
}

impl Flow {
    pub fn new(program: &Program) -> Self {
        let targets = vec![Target::default(); program.joins.len()];
        Self { targets, choices: Vec::new(), loops: Vec::new(), passed_blocks: 0 }
    }
}

fn selection_control(hint: Option<Hint>) -> u32 {
    match hint {
        Some(Hint::Branch) => SelectionControl::DONT_FLATTEN.bits(),
        Some(Hint::Flatten) => SelectionControl::FLATTEN.bits(),
        _ => SelectionControl::NONE.bits(),
    }
}

fn loop_control(hint: Option<Hint>) -> u32 {
    match hint {
        Some(Hint::Unroll) => LoopControl::UNROLL.bits(),
        Some(Hint::Loop) => LoopControl::DONT_UNROLL.bits(),
        _ => LoopControl::NONE.bits(),
    }
}

impl Emitter<'_, '_> {
    /// Gives the last instruction that it has dealt with.
    pub(super) fn flow(&mut self, position: Position, kind: &Kind) -> Position {
        match *kind {
            Kind::If { join, .. } | Kind::Switch { exit: join, .. } | Kind::Loop { exit: join, .. }
                if !self.plan.construct(join).is_live =>
            {
                return self.plan.construct(join).end;
            }
            Kind::If { join, hint } => self.begin_if(join, hint),
            Kind::Else(_) => self.begin_else(),
            Kind::Switch { exit, cases, default, hint } => self.begin_switch(exit, cases, default, hint),
            Kind::Loop { header, exit, .. } => self.begin_loop(header, exit),
            Kind::Repeat { .. } => self.repeat(),
            Kind::Jump(edge) => self.jump(edge),
            Kind::Merge(join) => self.merge(join),
            _ => unreachable!("it is no flow"),
        }
        position
    }

    /// Opens the blocks that start here, and passes over those that are dead. Gives the position to go on from.
    pub(super) fn enter_blocks(&mut self, mut position: Position) -> Position {
        while let Some(&join) = self.plan.blocks.get(self.flow.passed_blocks)
            && let block = self.plan.construct(join)
            && block.start <= position
        {
            self.flow.passed_blocks += 1;
            match block.is_live {
                _ if block.start < position => {}
                true => self.begin_block(join, block.role),
                false => position = Position::at(block.end.index() + 1),
            }
        }
        position
    }

    fn label(&mut self, join: JoinId) -> Id {
        *self.flow.targets[join.index()].label.get_or_insert_with(|| self.b.id())
    }

    fn current_block(&self) -> Id {
        self.b.block().unwrap_or_else(|| unreachable!("the legaliser leaves no unreachable code"))
    }

    fn begin_block(&mut self, join: JoinId, role: Role) {
        let merge = self.label(join);
        match role {
            Role::BlockAsSwitch => {
                let selector = self.b.word(0);
                let body = self.b.id();
                let header = words![merge, selection_control(None)];
                self.b.end_block(Some((Op::SelectionMerge, &header)), Op::Switch, &words![selector, body]);
                self.b.begin_block(body);
            }
            Role::BlockAsLoop => {
                let [header, continuing] = [self.b.id(), self.b.id()];
                self.b.branch(header);
                self.b.begin_block(header);
                self.begin_body(merge, continuing, None);
                self.flow.loops.push(Loop { join: None, header, continuing, back_values: Vec::new() });
            }
            _ => {}
        }
        self.b.open_scope();
    }

    fn begin_body(&mut self, merge: Id, continuing: Id, hint: Option<Hint>) {
        let body = self.b.id();
        let header = words![merge, continuing, loop_control(hint)];
        self.b.end_block(Some((Op::LoopMerge, &header)), Op::Branch, &words![body]);
        self.b.begin_block(body);
    }

    fn begin_if(&mut self, join: JoinId, hint: Option<Hint>) {
        let (condition, is_negated) = self.plan.branch_condition(self.program, join);
        let condition = self.gather(&[condition], Scalar::Bool);
        let header = self.current_block();
        let merge = words![self.label(join), selection_control(hint)];
        let [first, second] = [self.b.id(), self.b.id()];
        let targets = if is_negated { words![condition, second, first] } else { words![condition, first, second] };
        self.b.end_block(Some((Op::SelectionMerge, &merge)), Op::BranchConditional, &targets);
        let [first_slot, second_slot] = if is_negated { [1, 2] } else { [2, 1] }.map(|distance| self.b.slot(distance));
        let arm = self.begin_arm(first_slot, first);
        self.flow.choices.push(Choice { header, arm, otherwise: (second_slot, second), shortcut: None });
    }

    fn begin_arm(&mut self, target: Slot, label: Id) -> Arm {
        let before_label = self.b.mark();
        self.b.begin_block(label);
        self.b.open_scope();
        Arm { target, before_label, after_label: self.b.mark() }
    }

    fn begin_else(&mut self) {
        let Some(choice) = self.flow.choices.pop() else { unreachable!("an `if` is open") };
        self.b.close_scope();
        let arm = self.begin_arm(choice.otherwise.0, choice.otherwise.1);
        self.flow.choices.push(Choice { arm, ..choice });
    }

    fn begin_switch(&mut self, exit: JoinId, cases: Run, default: JoinId, hint: Option<Hint>) {
        let cases = &self.program.cases[cases.range()];
        let Some(selector) = self.program[exit].condition else { unreachable!("a switch has a selector") };
        let mut operands = words![self.index(selector), self.label(default)].to_vec();
        for case in cases {
            operands.extend(words![case.value, self.label(case.join)]);
        }
        let entries = cases.chunk_by(|one, next| one.join == next.join).map(|same| same[0].join);
        for join in entries.chain([default]) {
            self.bring_values(Edge { join, number: 0 });
            let header = self.current_block();
            self.flow.targets[join.index()].predecessors.push(header);
        }
        let merge = words![self.label(exit), selection_control(hint)];
        self.b.end_block(Some((Op::SelectionMerge, &merge)), Op::Switch, &operands);
        self.b.open_scope();
    }

    fn begin_loop(&mut self, join: JoinId, exit: JoinId) {
        let construct = self.plan.construct(exit);
        let first_values = self.incoming(Edge { join, number: 0 });
        let before = self.current_block();
        let header = self.b.id();
        let continuing = match construct.continuing {
            Some(block) => self.label(block),
            None => self.b.id(),
        };
        self.b.branch(header);
        self.b.begin_block(header);
        let mut back_values = Vec::new();
        for (group, first) in first_values.into_iter().enumerate() {
            // If the end of the body is never reached, the first value stays in the place of that from there.
            self.phi(join, group, &[first, before, first, continuing]);
            back_values.push(self.b.slot(2));
        }
        let Kind::Repeat { hint, .. } = self.program[construct.repeat].kind else { unreachable!("a loop has an end") };
        let merge = self.label(exit);
        self.begin_body(merge, continuing, hint);
        self.b.open_scope();
        self.b.clobber();
        self.flow.loops.push(Loop { join: Some(join), header, continuing, back_values });
    }

    /// Ends the innermost loop with its continue target.
    fn repeat(&mut self) {
        let Some(Loop { join, header, continuing, back_values }) = self.flow.loops.pop() else {
            unreachable!("a loop is open")
        };
        if let Some((join, _)) = join.zip(self.b.block()) {
            for (slot, value) in back_values.into_iter().zip(self.incoming(Edge { join, number: 1 })) {
                self.b.patch(slot, value);
            }
        }
        if self.b.block() != Some(continuing) {
            self.b.block().into_iter().for_each(|_| self.b.branch(continuing));
            self.b.begin_block(continuing);
        }
        self.b.branch(header);
    }

    /// What an edge brings to each phi of its join.
    fn incoming(&mut self, edge: Edge) -> Vec<Id> {
        let groups = self.plan.construct(edge.join).phi_groups.iter();
        let gather = |group: &crate::plan::PhiGroup| {
            let values = group.phis.iter().map(|phi| self.program.incoming(phi, edge.number));
            self.gather(&arrayvec::ArrayVec::<Value, 4>::from_iter(values), group.ty.scalar).id
        };
        groups.map(gather).collect()
    }

    fn bring_values(&mut self, edge: Edge) {
        let values = self.incoming(edge);
        self.flow.targets[edge.join.index()].incoming.extend(values);
    }

    fn jump(&mut self, edge: Edge) {
        self.bring_values(edge);
        let label = self.label(edge.join);
        let mut predecessor = self.current_block();
        match self.flow.choices.last_mut() {
            // A phi could not tell two edges from one block apart.
            Some(choice) if choice.arm.after_label == self.b.mark() && choice.shortcut != Some(edge.join) => {
                self.b.drop_empty_block(choice.arm.before_label);
                self.b.patch(choice.arm.target, label);
                choice.shortcut = Some(edge.join);
                predecessor = choice.header;
            }
            _ => self.b.branch(label),
        }
        self.flow.targets[edge.join.index()].predecessors.push(predecessor);
    }

    fn merge(&mut self, join: JoinId) {
        let role = self.plan.construct(join).role;
        self.b.close_scope();
        match role {
            Role::If => self.flow.choices.truncate(self.flow.choices.len() - 1),
            Role::Case(_) => self.b.open_scope(),
            Role::BlockAsLoop => self.repeat(),
            _ => {}
        }
        let label = self.label(join);
        self.b.begin_block(label);
        let Target { predecessors, incoming, .. } = std::mem::take(&mut self.flow.targets[join.index()]);
        if predecessors.is_empty() {
            return self.b.end_block(None, Op::Unreachable, &[]);
        }
        let group_count = incoming.len() / predecessors.len();
        for group in 0..group_count {
            let values = incoming[group..].iter().step_by(group_count);
            self.phi(join, group, &Vec::from_iter(values.zip(&predecessors).flat_map(|(&value, &from)| [value, from])));
        }
    }

    fn phi(&mut self, join: JoinId, group: usize, operands: &[impl Word]) {
        let group = &self.plan.construct(join).phi_groups[group];
        let ty = self.b.ty(group.ty);
        let whole = Val { id: self.b.fresh(Op::Phi, ty, operands), ty: group.ty };
        (0..).zip(&group.phis).for_each(|(index, phi)| self.set_lane(phi.result, whole, index));
    }
}
