//! The construct of SPIR-V that each join becomes.
//!
//! An `if`, switch or loop is one there too. The end of an inlined call, of an unrolled loop or of an iteration is a
//! *block*: a join that no instruction opens. SPIR-V has no such thing, so it is a switch with nothing but a default,
//! which its jumps break out of. A jump may leave a switch to break out of the loop around it, but not out of another
//! switch. So a block that is left from within a second one is a loop that runs once.
//!
//! The legaliser sees to it that no jump leaves more than that.

use dixel_ir::op::Op;
use dixel_legalise::{JoinId, Kind, Position, Program};

use super::{PhiGroup, Plan, positioned};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    If,
    Switch,
    /// The exit of a loop, which stands for all of it.
    Loop,
    /// The header of this loop.
    Header(JoinId),
    /// Where this switch is entered.
    Case(JoinId),
    BlockAsSwitch,
    BlockAsLoop,
    /// A block that a loop's body ends with, but for plain arithmetic. It is that loop's continue target.
    Continuing,
}

#[derive(Clone)]
pub struct Construct {
    pub role: Role,
    pub is_live: bool,
    pub start: Position,
    /// Where its `Merge` is.
    pub end: Position,
    pub phi_groups: Vec<PhiGroup>,
    /// That of a loop, if it has one.
    pub continuing: Option<JoinId>,
    /// Where the `Repeat` of a loop is.
    pub repeat: Position,
    /// The jumps to it.
    pub(super) jumps: Vec<Position>,
}

impl Role {
    fn is_block(self) -> bool {
        matches!(self, Self::BlockAsSwitch | Self::BlockAsLoop | Self::Continuing)
    }
}

impl Plan {
    pub(super) fn find_structure(&mut self, program: &Program) {
        self.find_roles(program);
        self.find_parents(program);
    }

    fn find_roles(&mut self, program: &Program) {
        let constructs = &mut self.constructs;
        constructs.clear();
        constructs.extend(program.joins.iter().map(|join| Construct {
            role: Role::BlockAsSwitch,
            is_live: false,
            start: join.opened_at,
            end: join.opened_at,
            phi_groups: Vec::new(),
            continuing: None,
            repeat: join.opened_at,
            jumps: Vec::new(),
        }));
        self.blocks.clear();
        for (position, kind) in positioned(program) {
            let mut open = |join: JoinId, role| {
                constructs[join.index()].role = role;
                constructs[join.index()].start = position;
            };
            match *kind {
                Kind::If { join, .. } => open(join, Role::If),
                Kind::Switch { exit, cases, default, .. } => {
                    open(exit, Role::Switch);
                    open(default, Role::Case(exit));
                    program.cases[cases.range()].iter().for_each(|case| open(case.join, Role::Case(exit)));
                }
                Kind::Loop { header, exit, .. } => {
                    open(exit, Role::Loop);
                    open(header, Role::Header(exit));
                }
                Kind::Jump(edge) => constructs[edge.join.index()].jumps.push(position),
                Kind::Merge(join) => {
                    constructs[join.index()].end = position;
                    self.blocks.extend(constructs[join.index()].role.is_block().then_some(join));
                }
                _ => {}
            }
        }
        self.blocks
            .sort_by_key(|join| (constructs[join.index()].start, std::cmp::Reverse(constructs[join.index()].end)));
    }

    fn find_parents(&mut self, program: &Program) {
        self.parents.clear();
        let mut open: Vec<JoinId> = Vec::new();
        let mut next_block = 0;
        // The last block to end directly in a loop, if nothing but plain arithmetic has come since.
        let mut last_block = None;
        for (position, kind) in positioned(program) {
            while let Some(&block) = self.blocks.get(next_block).filter(|&&it| self.construct(it).start <= position) {
                open.push(block);
                next_block += 1;
            }
            if matches!(*kind, Kind::Merge(join) if open.last() == Some(&join)) {
                open.pop();
            }
            self.parents.push(open.last().copied());
            match *kind {
                Kind::If { join, .. } | Kind::Switch { exit: join, .. } | Kind::Loop { exit: join, .. } => {
                    open.push(join)
                }
                Kind::Jump(edge) if self.construct(edge.join).role.is_block() => {
                    let innermost = open.iter().rfind(|&&join| self.construct(join).role != Role::If);
                    if innermost != Some(&edge.join) {
                        self.constructs[edge.join.index()].role = Role::BlockAsLoop;
                    }
                }
                Kind::Repeat { .. } => self.end_loop(open[open.len() - 1], position, last_block),
                _ => {}
            }
            last_block = match *kind {
                Kind::Merge(join) => Some(join).filter(|&join| self.construct(join).role == Role::BlockAsSwitch),
                Kind::Operation(operation) if suits_continuing(operation.op) => last_block,
                _ => None,
            };
        }
    }

    fn end_loop(&mut self, exit: JoinId, repeat: Position, continuing: Option<JoinId>) {
        let whole = &mut self.constructs[exit.index()];
        whole.repeat = repeat;
        whole.continuing = continuing;
        if let Some(block) = continuing {
            self.constructs[block.index()].role = Role::Continuing;
        }
    }
}

/// Lanes need not meet in a continue construct, and none may leave from the middle of it.
fn suits_continuing(op: Op) -> bool {
    op.nature().is_arithmetic() || matches!(op, Op::Load | Op::Store | Op::BufferLoad)
}
