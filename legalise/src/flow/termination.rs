//! Whether a loop is sure to end.
//!
//! The body is read backwards from its end, to learn what holds in every round that gets there. What is known of a phi
//! rules out edges to its join, so a test is found even behind a flag, as in the loops of Rust's iterators:
//!
//! ```text
//! loop {
//!     if i < n { next = i + 1; more = true } else { next = i; more = false }
//!     if !more { break }            so `more` holds, so the first arm ran, so `i < n` holds and `next` is `i + 1`
//!     i = next
//! }
//! ```
//!
//! A counter wraps, so with an odd step it takes every value, with twice an odd step every second, and so on. The loop
//! ends if the values that fail its test are a run that such steps cannot pass over.

use dixel_ir::{
    Scalar, Type, Types,
    op::{Nature, Op},
};

use crate::{Case, Edge, Inst, JoinId, Kind, Operand, Operation, Phi, Program, Value, ValueData};

/// The most sums and phis between a counter and what is made of it. It keeps the search linear in the body's length.
const MAX_CHAIN: usize = 16;
/// How many operations deep a bound may be computed within the loop, if it must stay the same.
const MAX_BOUND_DEPTH: u32 = 4;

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
pub struct Termination {
    /// By the loop's computed values.
    facts: Vec<Option<Fact>>,
    /// By the loop's joins.
    passages: Vec<Passage>,
}

impl Termination {
    /// The loop's body ends the program so far, and its phis have their second values.
    pub fn is_sure(&mut self, types: &Types, program: &Program, header: JoinId) -> bool {
        let Some(first_value) = program.phis_of(header).first().and_then(|phi| phi.result.number()) else {
            return false;
        };
        let Self { facts, passages } = self;
        facts.clear();
        facts.resize(program.computed_count() - first_value, None);
        passages.clear();
        passages.resize(program.joins.len() - header.index(), Passage::default());
        let mut round = Round { types, program, header, first_value, facts, passages, paths: 1, is_on_path: true };
        let body = &program.insts[program[header].opened_at.index()..];
        body.iter().rev().for_each(|inst| round.read(inst));
        body.iter().any(|inst| matches!(&inst.kind, Kind::Operation(test) if round.must_fail(test)))
    }
}

struct Round<'a> {
    types: &'a Types,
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

/// Learning.
impl Round<'_> {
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
            (Op::Not, &[negated]) => self.learn(self.scalar(negated), Fact::is(!holds)),
            (Op::And | Op::Or, sides) if holds == (operation.op == Op::And) => {
                sides.iter().for_each(|&side| self.learn(self.scalar(side), Fact::is(holds)));
            }
            (Op::Equal | Op::NotEqual, &[left, right]) if let Some(bits) = self.integer(self.scalar(right)) => {
                self.learn(self.scalar(left), Fact { bits, is_equal: holds == (operation.op == Op::Equal) });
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
        let negates =
            |not: &Operation| not.ty == Type::BOOL && self.scalar(self.program.operands_of(not)[0]) == incoming;
        match join.condition.filter(|_| is_if_else) {
            Some(condition) if condition == incoming => Some((edge.number == 0).into()),
            Some(condition) if negation(condition).is_some_and(negates) => Some((edge.number == 1).into()),
            _ => self.integer(incoming),
        }
    }

    fn learn(&mut self, value: Value, fact: Fact) {
        if let Some(position) = self.position(self.program.resolve(value)) {
            self.facts[position] = Some(fact);
        }
    }
}

/// Judging.
impl Round<'_> {
    /// Whether it is a comparison that every round passes, but that a counter cannot pass for ever.
    fn must_fail(&self, test: &Operation) -> bool {
        let (Some(holds), &[left, right]) = (self.truth_of(test), self.program.operands_of(test)) else { return false };
        let Some(scalar) = left.ty().numeric().map(|it| it.scalar).filter(|it| it.is_integer()) else { return false };
        let (left, right) = (self.followed(self.scalar(left)), self.followed(self.scalar(right)));
        let (low, high, is_strict) = match (test.op, holds) {
            (Op::Less, true) | (Op::GreaterEqual, false) => (left, right, true),
            (Op::LessEqual, true) | (Op::Greater, false) => (left, right, false),
            (Op::Greater, true) | (Op::LessEqual, false) => (right, left, true),
            (Op::GreaterEqual, true) | (Op::Less, false) => (right, left, false),
            (Op::NotEqual, true) | (Op::Equal, false) => {
                let meets =
                    |counter, other| self.hits_run(counter, scalar, 1) && self.is_invariant(other, MAX_BOUND_DEPTH);
                return meets(left, right) || meets(right, left);
            }
            _ => return false,
        };
        // A bound that is not known may be the last value, and may be another in each round.
        let above = self.rank(high, scalar).map_or(0, |rank| greatest_rank(scalar) - rank);
        let below = self.rank(low, scalar).unwrap_or(0);
        let fails_at = |counter, beyond: u64| self.hits_run(counter, scalar, beyond.saturating_add(is_strict.into()));
        fails_at(low, above) || fails_at(high, below)
    }

    /// Whether a value is the same in every round.
    fn is_invariant(&self, value: Value, depth: u32) -> bool {
        let value = self.program.resolve(value);
        if self.position(value).is_none() {
            return true;
        }
        let Some((_, operation, component)) = self.program.producer(value).filter(|_| depth > 0) else { return false };
        let is_invariant = |value| self.is_invariant(value, depth - 1);
        match *self.program.operands_of(operation) {
            [Operand::Resource(source), ref place @ ..] if operation.op == Op::BufferLoad => {
                let is_constant_buffer = self.types.resource(source.ty).is_some_and(|it| it.kind.has_rows());
                let indices = place.iter().flat_map(|&operand| self.program.scalars_of(operand));
                is_constant_buffer && indices.chain([&source.index]).copied().all(is_invariant)
            }
            ref operands if operation.op.nature() == Nature::Componentwise => {
                operands.iter().all(|operand| is_invariant(self.scalar(operand.component(component))))
            }
            _ => false,
        }
    }

    /// How many values of its type are less than a constant.
    fn rank(&self, value: Value, scalar: Scalar) -> Option<u64> {
        let sign = u64::from(scalar == scalar.signed()) << (scalar.bits() - 1);
        self.integer(value).map(|bits| bits ^ sign)
    }

    /// Whether `value` is a counter that comes to one of any `length` values in a row.
    fn hits_run(&self, value: Value, scalar: Scalar, length: u64) -> bool {
        let (counter, _) = self.as_sum(value);
        let Some(phi) = self.program.phi_of(counter).filter(|phi| phi.join == self.header) else { return false };
        let (base, step) = self.as_sum(self.program.incoming(phi, 1));
        let step = step & greatest_rank(scalar);
        base == counter && step != 0 && length >= 1 << step.trailing_zeros()
    }

    /// An integer as another and a constant that is added to it.
    fn as_sum(&self, value: Value) -> (Value, u64) {
        let terms = std::iter::successors(Some((self.followed(value), 0u64)), |&(value, sum)| {
            let (_, operation, component) = self.program.producer(value)?;
            let &[left, right] = self.program.operands_of(operation) else { return None };
            let [left, right] = match operation.op {
                Op::Add | Op::Sub => [left, right].map(|side| self.followed(self.scalar(side.component(component)))),
                _ => return None,
            };
            match (operation.op, self.integer(left), self.integer(right)) {
                (Op::Add, Some(constant), None) => Some((right, sum.wrapping_add(constant))),
                (Op::Add, _, Some(constant)) => Some((left, sum.wrapping_add(constant))),
                (Op::Sub, _, Some(constant)) => Some((left, sum.wrapping_sub(constant))),
                _ => None,
            }
        });
        terms.take(MAX_CHAIN).last().unwrap_or((value, 0))
    }

    /// What a value is in the rounds that come to the end, past the phis that have only one choice in those.
    fn followed(&self, value: Value) -> Value {
        let sources = std::iter::successors(Some(self.program.resolve(value)), |&value| {
            let phi = self.program.phi_of(value)?;
            Some(self.program.resolve(self.program.incoming(phi, self.passage(phi.join).only_edge?)))
        });
        sources.take(MAX_CHAIN).last().unwrap_or(value)
    }
}

/// The tables.
impl Round<'_> {
    /// Where a value is among those that the loop computes.
    fn position(&self, value: Value) -> Option<usize> {
        value.number()?.checked_sub(self.first_value)
    }

    fn fact(&self, value: Value) -> Option<Fact> {
        self.facts[self.position(value)?]
    }

    fn truth_of(&self, operation: &Operation) -> Option<bool> {
        if operation.ty == Type::BOOL { self.fact(operation.result).map(|fact| fact.admits(1)) } else { None }
    }

    /// No round passes a join that is outside the loop.
    fn passage(&self, join: JoinId) -> Passage {
        join.index().checked_sub(self.header.index()).map_or(Passage::default(), |position| self.passages[position])
    }

    fn passage_mut(&mut self, join: JoinId) -> &mut Passage {
        &mut self.passages[join.index() - self.header.index()]
    }

    fn scalar(&self, operand: Operand) -> Value {
        self.program.scalars_of(operand)[0]
    }

    /// The bits of a constant integer or truth value. An unset one is none, since a writer may pick any.
    fn integer(&self, value: Value) -> Option<u64> {
        match self.program.data(self.program.resolve(value)) {
            ValueData::Number(literal) if !literal.scalar.is_float() => Some(literal.bits()),
            _ => None,
        }
    }
}

fn greatest_rank(scalar: Scalar) -> u64 {
    u64::MAX >> (64 - scalar.bits())
}
