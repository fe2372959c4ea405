//! Aggressive dead code elimination, scalar by scalar.
//!
//! Effects are live, and so is all that live code needs: its operands, the constructs around it, their conditions, and
//! the jumps that leave them. A store to an array is live only if a load from that array is. The interface of a module
//! follows from this, since a variable is declared only for live code.

use dixel_ir::op::{Nature, Op};
use dixel_legalise::{ArrayId, JoinId, Kind, Operand, Operation, Place, Position, Program, Resource, Value};

use super::{Definition, Plan, Role, positioned};
use crate::{Job, blocks::Offset};

#[derive(Clone, Copy)]
enum Need {
    Value(Value),
    Inst(Position),
    Construct(JoinId),
    Array(ArrayId),
}

struct Marker<'a> {
    job: Job<'a>,
    program: &'a Program,
    plan: &'a mut Plan,
    pending: Vec<Need>,
    /// By array, until it is found to be read.
    stores: Vec<Vec<Position>>,
}

impl Plan {
    pub(super) fn find_live_code(&mut self, job: Job, program: &Program) {
        self.live_insts.clear();
        self.live_insts.resize(program.insts.len(), false);
        self.sparse_reads.clear();
        self.receivers.clear();
        self.array_widths.clear();
        self.array_widths.resize(program.arrays.len(), 1);

        let stores = vec![Vec::new(); program.arrays.len()];
        let mut marker = Marker { job, program, plan: self, pending: Vec::new(), stores };
        marker.find_roots();
        while let Some(need) = marker.pending.pop() {
            match need {
                Need::Value(value) => marker.value(value),
                Need::Inst(position) => marker.inst(position),
                Need::Construct(join) => marker.construct(join),
                Need::Array(array) => marker.pending.extend(marker.stores[array.index()].drain(..).map(Need::Inst)),
            }
        }
    }
}

fn has_effect(operation: &Operation) -> bool {
    let changes_state = matches!(operation.op, Op::IncrementCounter | Op::DecrementCounter | Op::QueryProceed);
    changes_state || operation.ty == dixel_ir::Type::VOID || operation.op.nature() == Nature::Write
}

impl Marker<'_> {
    fn find_roots(&mut self) {
        let program = self.program;
        for (position, kind) in positioned(program) {
            match *kind {
                Kind::Operation(ref operation) => match (operation.op, program.operands_of(operation)) {
                    (Op::Store, &[Operand::Place(place), _]) if let Place::Elements { array, .. } = program[place] => {
                        self.stores[array.index()].push(position);
                    }
                    (Op::MeshPayload, _) => {}
                    _ if has_effect(operation) => self.pending.push(Need::Inst(position)),
                    _ => {}
                },
                // Nothing comes after it, so the code before cannot just go on.
                Kind::Merge(join) if program[join].edge_count == 0 => self.pending.push(Need::Construct(join)),
                _ => {}
            }
        }
    }

    fn need(&mut self, values: &[Value]) {
        self.pending.extend(values.iter().filter(|value| !value.is_constant()).map(|&value| Need::Value(value)));
    }

    /// An access chain takes the indices that an offset is made of, and not their sum.
    fn need_offset(&mut self, buffer: Resource, offset: Value) {
        if offset.is_constant() || self.job.layout_of(self.program, buffer).is_none() {
            return self.need(&[offset]);
        }
        Offset::of(self.program, offset).steps.into_iter().for_each(|(index, _)| self.need(&[index]));
    }

    fn value(&mut self, value: Value) {
        let program = self.program;
        let value = self.plan.resolve(program, value);
        let Some(number) = value.number() else { return };
        let facts = &mut self.plan.values[number];
        if std::mem::replace(&mut facts.is_live, true) {
            return;
        }
        match facts.definition {
            Definition::Nowhere => {}
            Definition::Phi(join, phi) => {
                (0..program[join].edge_count).for_each(|edge| self.need(&[program.incoming(&phi, edge)]));
                self.pending.push(Need::Construct(join));
            }
            Definition::Result(position) => {
                self.pending.push(Need::Inst(position));
                if let Some((_, operation, component)) = program.producer(value)
                    && operation.op.nature() == Nature::Componentwise
                {
                    let operands = program.operands_of(operation);
                    operands.iter().for_each(|it| self.need(program.scalars_of(it.component(component))));
                }
            }
        }
    }

    fn inst(&mut self, position: Position) {
        if std::mem::replace(&mut self.plan.live_insts[position.index()], true) {
            return;
        }
        self.pending.extend(self.plan.parents[position.index()].map(Need::Construct));
        match self.program[position].kind {
            Kind::Operation(ref operation) if operation.op.nature() != Nature::Componentwise => {
                self.operation(operation)
            }
            Kind::Lookup { index, .. } => self.need(&[index]),
            _ => {}
        }
    }

    fn operation(&mut self, operation: &Operation) {
        let program = self.program;
        let operands = program.operands_of(operation);
        for (index, &operand) in operands.iter().enumerate() {
            match operand {
                Operand::Value { scalars, .. }
                    if let (Op::BufferLoad | Op::BufferStore, 1, Operand::Resource(buffer)) =
                        (operation.op, index, operands[0]) =>
                {
                    self.need_offset(buffer, program.scalars(scalars)[0]);
                }
                // A query is a variable, which the writer finds without computing anything.
                Operand::Value { ty: dixel_ir::Type::RAY_QUERY, .. } => {}
                Operand::Value { scalars, .. } => self.need(program.scalars(scalars)),
                Operand::Resource(resource) => self.need(&[resource.index]),
                Operand::Status(read) => {
                    self.plan.sparse_reads.insert(read);
                    self.pending.push(Need::Inst(read));
                }
                Operand::Place(place) => match program[place] {
                    Place::Elements { array, index, .. } => {
                        self.need(index.as_slice());
                        self.pending.push(Need::Array(array));
                        let moved = operands.get(1).map_or(operation.ty, |stored| stored.ty());
                        let width = &mut self.plan.array_widths[array.index()];
                        *width = moved.length().unwrap_or(1).max(*width);
                    }
                    Place::Part { whole, path } => {
                        self.need(program.scalars(path));
                        if !matches!(operation.op, Op::Load | Op::Store) {
                            self.plan.receivers.insert(whole, operation.op);
                        }
                    }
                    Place::Resource { resource, coordinates } => {
                        self.need(&[resource.index]);
                        if let [outer @ .., last] = program.scalars(coordinates) {
                            self.need(outer);
                            self.need_offset(resource, *last);
                        }
                    }
                },
                Operand::Absent | Operand::Varying(_) | Operand::Function(_) => {}
            }
        }
    }

    fn construct(&mut self, join: JoinId) {
        let construct = &mut self.plan.constructs[join.index()];
        if std::mem::replace(&mut construct.is_live, true) {
            return;
        }
        self.pending.extend(construct.jumps.iter().map(|&jump| Need::Inst(jump)));
        match construct.role {
            Role::Header(whole) | Role::Case(whole) => self.pending.push(Need::Construct(whole)),
            _ => self.pending.push(Need::Inst(construct.end)),
        }
        if let Kind::Switch { cases, default, .. } = self.program[construct.start].kind
            && construct.role == Role::Switch
        {
            let entries = self.program.cases[cases.range()].iter().map(|case| case.join).chain([default]);
            self.pending.extend(entries.map(Need::Construct));
        }
        self.need(&[self.plan.branch_condition(self.program, join).0]);
    }
}
