//! What holds in every round of a loop that comes to its end.
//!
//! The body is read backwards. What is known of a phi rules out edges to its join, so a test is found even behind a flag,
//! as in the loops of Rust's iterators:
//!
//! ```text
//! loop {
//!     if i < n { next = i + 1; more = true } else { next = i; more = false }
//!     if !more { break }            so `more` holds, so the first arm ran, so `i < n` holds and `next` is `i + 1`
//!     i = next
//! }
//! ```

use dixel_ir::{Type, op::Op};

use crate::{Case, Edge, Inst, JoinId, Kind, Operation, Phi, Program, Value};

/// The most phis that a value is followed through. It keeps a search linear in the body's length.
const MAX_FOLLOWED: usize = 16;

/// That a value is, or is not, a constant.
#[derive(Clone, Copy)]
struct Fact {
    bits: u64,
    is_equal: bool,
}

impl Fact {
    fn is(bits: impl Into<u64>) -> Self {
        Self { bits: bits.into(), is_equal: true }
    }

    fn admits(self, bits: u64) -> bool {
        (bits == self.bits) == self.is_equal
    }
}

/// How the rounds that come to the end pass a join.
#[derive(Clone, Copy, Default)]
struct Passage {
    is_merged: bool,
    /// For the join of an `If`.
    is_else_run: bool,
    /// The edge by which all of them come, if there is one.
    only_edge: Option<u32>,
}

/// Holds its buffers between loops.
#[derive(Default)]
pub struct RoundTables {
    /// By the loop's computed values.
    facts: Vec<Option<Fact>>,
    /// By the loop's joins.
    passages: Vec<Passage>,
}

pub struct Round<'a> {
    program: &'a Program,
    header: JoinId,
    first_value: usize,
    facts: &'a mut [Option<Fact>],
    passages: &'a mut [Passage],
    /// How many paths to the end are being followed back. While there is one, every round takes it.
    paths: usize,
    /// Whether one of them goes through the instruction that was read last.
    is_on_path: bool,
}

impl<'a> Round<'a> {
    /// The loop's body ends the program so far. `None` if its header has no phis, so that all rounds are alike.
    pub fn of(program: &'a Program, header: JoinId, tables: &'a mut RoundTables) -> Option<Self> {
        let first_value = program.phis_of(header).first()?.result.number()?;
        let RoundTables { facts, passages } = tables;
        facts.clear();
        facts.resize(program.computed_count() - first_value, None);
        passages.clear();
        passages.resize(program.joins.len() - header.index(), Passage::default());
        let mut round = Self { program, header, first_value, facts, passages, paths: 1, is_on_path: true };
        program.insts_from(header).iter().rev().for_each(|inst| round.read(inst));
        Some(round)
    }

    /// What an operation on truth values, or a comparison, gives in every such round.
    pub fn truth_of(&self, operation: &Operation) -> Option<bool> {
        if operation.ty == Type::BOOL { self.fact(operation.result).map(|fact| fact.admits(1)) } else { None }
    }

    /// What a value is in the rounds that come to the end, past the phis that have only one choice in those.
    pub fn followed(&self, value: Value) -> Value {
        let sources = std::iter::successors(Some(self.program.resolve(value)), |&value| {
            let phi = self.program.phi_of(value)?;
            Some(self.program.resolve(self.program.incoming(phi, self.passage(phi.join).only_edge?)))
        });
        sources.take(MAX_FOLLOWED).last().unwrap_or(value)
    }

    pub fn computes(&self, value: Value) -> bool {
        self.position(value).is_some()
    }

    fn read(&mut self, inst: &Inst) {
        match inst.kind {
            Kind::Operation(ref operation) => self.read_operation(operation),
            Kind::Merge(join) if self.is_on_path => self.read_merge(join),
            Kind::Jump(edge) => self.is_on_path = self.may_take(edge),
            Kind::Else(join) => self.passage_mut(join).is_else_run = std::mem::take(&mut self.is_on_path),
            Kind::If { join, .. } => {
                let (is_then_run, is_else_run) = (self.is_on_path, self.passage_mut(join).is_else_run);
                self.read_choice(
                    join,
                    usize::from(is_then_run) + usize::from(is_else_run),
                    Some(Fact::is(is_then_run)),
                );
            }
            Kind::Switch { exit, cases, default, .. } => {
                let is_entered = |join| self.may_take(Edge { join, number: 0 });
                let entries = self.program.cases[cases.range()].chunk_by(|a, b| a.join == b.join);
                let mut entered = entries.filter(|same| is_entered(same[0].join));
                let count = entered.clone().count() + usize::from(is_entered(default));
                let fact = if let Some(&[Case { value, .. }]) = entered.next() { Some(Fact::is(value)) } else { None };
                self.read_choice(exit, count, fact);
            }
            _ => {}
        }
    }

    fn read_operation(&mut self, operation: &Operation) {
        let Some(holds) = self.truth_of(operation) else { return };
        match (operation.op, self.program.operands_of(operation)) {
            (Op::Not, &[negated]) => self.learn(self.program.scalar_of(negated), Fact::is(!holds)),
            (Op::And | Op::Or, sides) if holds == (operation.op == Op::And) => {
                sides.iter().for_each(|&side| self.learn(self.program.scalar_of(side), Fact::is(holds)));
            }
            (Op::Equal | Op::NotEqual, &[left, right])
                if let Some(bits) = self.program.as_integer(self.program.scalar_of(right)) =>
            {
                self.learn(self.program.scalar_of(left), Fact { bits, is_equal: holds == (operation.op == Op::Equal) });
            }
            _ => {}
        }
    }

    fn read_merge(&mut self, join: JoinId) {
        self.passage_mut(join).is_merged = true;
        let mut edges = (0..self.program[join].edge_count).filter(|&number| self.may_take(Edge { join, number }));
        let (count, first) = (edges.clone().count(), edges.next());
        if let (1, 1, Some(number)) = (self.paths, count, first) {
            self.passage_mut(join).only_edge = Some(number);
            for phi in self.program.phis_of(join) {
                if let Some(fact) = self.fact(phi.result) {
                    self.learn(self.program.incoming(phi, number), fact);
                }
            }
        }
        self.paths = self.paths + count - 1;
        self.is_on_path = false;
    }

    /// Paths come back through `count` arms of an `If` or `Switch`. `fact` is what the first says of the condition.
    fn read_choice(&mut self, join: JoinId, count: usize, fact: Option<Fact>) {
        if let (1, 1, Some(condition), Some(fact)) = (self.paths, count, self.program[join].condition, fact) {
            self.learn(condition, fact);
        }
        self.paths -= count.saturating_sub(1);
        self.is_on_path = count > 0;
    }

    fn may_take(&self, edge: Edge) -> bool {
        let contradicts = |phi: &Phi| {
            self.fact(phi.result).is_some_and(|fact| self.brought(phi, edge).is_some_and(|bits| !fact.admits(bits)))
        };
        self.passage(edge.join).is_merged && !self.program.phis_of(edge.join).iter().any(contradicts)
    }

    /// What an edge brings to a phi, if that is known. For `&&` and `||`, glslang brings the condition of the `If`.
    fn brought(&self, phi: &Phi, edge: Edge) -> Option<u64> {
        let (join, incoming) = (&self.program[edge.join], self.program.incoming(phi, edge.number));
        let is_if_else = join.edge_count == 2 && matches!(self.program[join.opened_at].kind, Kind::If { .. });
        let negation = |condition| self.program.producer(condition).map(|it| it.1).filter(|it| it.op == Op::Not);
        let negates = |not: &Operation| {
            not.ty == Type::BOOL && self.program.scalar_of(self.program.operands_of(not)[0]) == incoming
        };
        match join.condition.filter(|_| is_if_else) {
            Some(condition) if condition == incoming => Some((edge.number == 0).into()),
            Some(condition) if negation(condition).is_some_and(negates) => Some((edge.number == 1).into()),
            _ => self.program.as_integer(incoming),
        }
    }

    fn learn(&mut self, value: Value, fact: Fact) {
        if let Some(position) = self.position(self.program.resolve(value)) {
            self.facts[position] = Some(fact);
        }
    }

    /// Where a value is among those that the loop computes.
    fn position(&self, value: Value) -> Option<usize> {
        value.number()?.checked_sub(self.first_value)
    }

    fn fact(&self, value: Value) -> Option<Fact> {
        self.facts[self.position(value)?]
    }

    /// No round passes a join that is outside the loop.
    fn passage(&self, join: JoinId) -> Passage {
        join.index().checked_sub(self.header.index()).map_or(Passage::default(), |position| self.passages[position])
    }

    fn passage_mut(&mut self, join: JoinId) -> &mut Passage {
        &mut self.passages[join.index() - self.header.index()]
    }
}
