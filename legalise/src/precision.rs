//! Which results are precise.
//!
//! A value that is stored or returned precisely must be computed as written, and so must all that it depends on: its
//! operands, what was stored to the memory that it loads, and the conditions that choose among its phi's values.
//! Nothing else is touched, so a writer may simplify the rest.
//!
//! ```text
//! a = x * y          precise, by data
//! b = x * z          not precise
//! if (u * v > 0)     precise, since it chooses what `p` is
//!     p = a + 1      `p` is precise
//! ```
//!
//! Each value, store and branch is visited once.

use dixel_ir::op::{Nature, Op};

use crate::{JoinId, Kind, Operand, Operation, Place, PlaceId, Position, Program, Value, value::Definition};

struct Search<'a> {
    program: &'a mut Program,
    pending: Vec<Value>,
    /// By computed value.
    is_seen: Vec<bool>,
    /// By array, the stores that no precise load has met yet. The last list is for all wholes.
    stores: Vec<Vec<Position>>,
    /// By join, where its first edge starts.
    first_jumps: Vec<Option<Position>>,
    /// By instruction, the next one that may be a branch which has not been visited.
    unvisited: Vec<Position>,
}

pub fn mark_results(program: &mut Program, roots: &[Value]) {
    let mut search = Search::new(program, roots);
    while let Some(value) = search.pending.pop() {
        if value.number().is_some_and(|number| !std::mem::replace(&mut search.is_seen[number], true)) {
            search.visit(value);
        }
    }
}

/// Which list of stores a place's are in.
fn memory_of(program: &Program, place: PlaceId) -> usize {
    if let Place::Elements { array, .. } = program[place] { array.index() } else { program.arrays.len() }
}

impl<'a> Search<'a> {
    fn new(program: &'a mut Program, roots: &[Value]) -> Self {
        let mut stores = vec![Vec::new(); program.arrays.len() + 1];
        let mut first_jumps = vec![None; program.joins.len()];
        for (position, inst) in program.insts.iter().enumerate() {
            match inst.kind {
                Kind::Jump(edge) if edge.number == 0 => first_jumps[edge.join.index()] = Some(Position::at(position)),
                Kind::Operation(store @ Operation { op: Op::Store, .. }) => {
                    if let Operand::Place(place) = program.operands_of(&store)[0] {
                        stores[memory_of(program, place)].push(Position::at(position));
                    }
                }
                _ => {}
            }
        }
        let unvisited = (0..program.insts.len()).map(Position::at).collect();
        Self {
            pending: roots.to_vec(),
            is_seen: vec![false; program.computed_count()],
            stores,
            first_jumps,
            unvisited,
            program,
        }
    }

    fn visit(&mut self, value: Value) {
        match self.program.definition(value) {
            Some(Definition::Alias(original)) => self.pending.push(original),
            Some(Definition::Phi(phi)) => {
                self.pending.extend_from_slice(self.program.scalars(self.program[phi].incoming));
                self.add_deciding_branches(self.program[phi].join);
            }
            Some(Definition::Result(position)) => match (self.program.producer(value), self.program[position].kind) {
                (Some((_, &operation, component)), _) => self.visit_result(position, operation, component),
                (_, Kind::Lookup { index, .. }) => self.pending.push(index),
                _ => {}
            },
            None => {}
        }
    }

    fn visit_result(&mut self, position: Position, mut operation: Operation, component: u32) {
        if operation.op.nature() == Nature::Componentwise {
            operation.precise_results |= Operation::result_bit(component);
            for &operand in self.program.operands_of(&operation) {
                self.pending.extend_from_slice(self.program.scalars_of(operand.component(component)));
            }
        } else if operation.precise_results == 0 {
            operation.precise_results = u16::MAX;
            self.add_operands(&operation);
            if let (Op::Load, &[Operand::Place(place)]) = (operation.op, self.program.operands_of(&operation)) {
                self.add_stores(place);
            }
        }
        self.program[position].kind = Kind::Operation(operation);
    }

    fn add_operands(&mut self, operation: &Operation) {
        let program = &*self.program;
        for &operand in program.operands_of(operation) {
            match operand {
                Operand::Resource(resource) => self.pending.push(resource.index),
                Operand::Place(place) => match program[place] {
                    Place::Elements { index, .. } => self.pending.extend(index),
                    Place::Part { path: indices, .. } | Place::Resource { coordinates: indices, .. } => {
                        self.pending.extend_from_slice(program.scalars(indices));
                    }
                },
                _ => self.pending.extend_from_slice(program.scalars_of(operand)),
            }
        }
    }

    fn add_stores(&mut self, place: PlaceId) {
        for position in std::mem::take(&mut self.stores[memory_of(self.program, place)]) {
            if let Kind::Operation(store) = self.program[position].kind {
                self.add_operands(&store);
            }
        }
    }

    /// The join of an `If` or `Switch`.
    fn branch_at(&self, position: usize) -> Option<JoinId> {
        match self.program.insts[position].kind {
            Kind::If { join, .. } | Kind::Switch { exit: join, .. } => Some(join),
            _ => None,
        }
    }

    /// Adds the conditions that decide by which edge `join` is reached: those from where its paths part to where they
    /// meet. They part at the first branch that is still open at the first jump.
    fn add_deciding_branches(&mut self, join: JoinId) {
        let end = self.program[join].closed_at;
        let first_jump = self.first_jumps[join.index()].take();
        let mut next = self.program[join].opened_at.index();
        // A case's join is opened just before its switch, and a loop's header has no jumps.
        while first_jump.is_some_and(|jump| next < jump.index()) {
            match self.branch_at(next).map(|branch| self.program[branch].closed_at) {
                Some(closed_at) if Some(closed_at) > first_jump => break,
                Some(closed_at) => next = closed_at.index(),
                None => next += 1,
            }
        }
        // Its other phis need not look again.
        self.program[join].opened_at = Position::at(next);
        while next < end.index() {
            let unvisited = self.unvisited[next];
            self.unvisited[next] = unvisited.max(end);
            if unvisited.index() == next {
                self.pending.extend(self.branch_at(next).and_then(|branch| self.program[branch].condition));
            }
            next = unvisited.index().max(next + 1);
        }
    }
}
