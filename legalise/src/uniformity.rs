//! Which resources are reached by an index that may differ between lanes.
//!
//! `NonUniform` marks a value. The mark flows forwards through arithmetic, phis and memory, to the resources that it
//! indexes. As in DXC, it does not pass through a resource: in `a[b[non_uniform(i)].x]`, only `b` is marked.

use dixel_ir::op::{Nature, Op};

use crate::{JoinId, Kind, Operand, Operation, Place, PlaceId, Program, Resource, Value, value::Definition};

/// Each pass carries a mark once around the loops and through memory. After this many, every computed index is marked,
/// which is always safe.
const MAX_PASSES: u32 = 8;

#[derive(Default)]
pub struct Uniformity {
    /// By computed value.
    values: Vec<bool>,
    /// By array, and last, one for all wholes.
    memories: Vec<bool>,
    /// Whether this pass has marked something that earlier code may read.
    needs_another_pass: bool,
    /// Those of the loops that the pass is in.
    headers: Vec<JoinId>,
}

impl Uniformity {
    pub fn mark_resources(&mut self, program: &mut Program) {
        self.values.clear();
        self.values.resize(program.computed_count(), false);
        self.memories.clear();
        self.memories.resize(program.arrays.len() + 1, false);
        if (0..MAX_PASSES).all(|_| self.spread(program)) {
            self.values.fill(true);
        }
        for index in 0..program.operands.len() {
            if let Operand::Resource(resource) = program.operands[index] {
                program.operands[index] = Operand::Resource(self.marked(program, resource));
            }
        }
        for index in 0..program.places.len() {
            if let Place::Resource { resource, coordinates } = program.places[index] {
                program.places[index] = Place::Resource { resource: self.marked(program, resource), coordinates };
            }
        }
    }

    fn marked(&self, program: &Program, resource: Resource) -> Resource {
        Resource { is_non_uniform: self.has(program, resource.index), ..resource }
    }

    fn has(&self, program: &Program, value: Value) -> bool {
        program.resolve(value).number().is_some_and(|number| self.values[number])
    }

    fn has_any(&self, program: &Program, values: &[Value]) -> bool {
        values.iter().any(|&value| self.has(program, value))
    }

    fn is_marked(&self, program: &Program, operand: Operand) -> bool {
        self.has_any(program, program.scalars_of(operand))
    }

    /// Tells whether the mark is new.
    fn mark(&mut self, value: Value) -> bool {
        value.number().is_some_and(|number| !std::mem::replace(&mut self.values[number], true))
    }

    /// Which of the memories a place is in, and whether its address is marked.
    fn locate(&self, program: &Program, place: PlaceId) -> (usize, bool) {
        match program[place] {
            Place::Elements { array, index, .. } => (array.index(), self.has_any(program, index.as_slice())),
            Place::Part { path: indices, .. } | Place::Resource { coordinates: indices, .. } => {
                (program.arrays.len(), self.has_any(program, program.scalars(indices)))
            }
        }
    }

    /// One pass in order. Tells whether another is needed.
    fn spread(&mut self, program: &Program) -> bool {
        self.needs_another_pass = false;
        for inst in &program.insts {
            match inst.kind {
                Kind::Operation(operation) => self.spread_through(program, &operation),
                Kind::Lookup { index, result, .. } if self.has(program, index) => _ = self.mark(result),
                Kind::Merge(join) => _ = self.spread_to_phis(program, join),
                Kind::Loop { header, .. } => {
                    self.spread_to_phis(program, header);
                    self.headers.push(header);
                }
                Kind::Repeat { .. } => {
                    let header = self.headers.pop();
                    self.needs_another_pass |= header.is_some_and(|header| self.spread_to_phis(program, header));
                }
                _ => {}
            }
        }
        self.needs_another_pass
    }

    fn spread_through(&mut self, program: &Program, operation: &Operation) {
        let operands = program.operands_of(operation);
        let results = 0..operation.ty.numeric().map_or(0, |numeric| numeric.scalars());
        let marks_all = match (operation.op, operands) {
            (Op::NonUniform, _) => true,
            (Op::Store, &[Operand::Place(place), value]) => {
                let (memory, has_marked_address) = self.locate(program, place);
                if has_marked_address || self.is_marked(program, value) {
                    self.needs_another_pass |= !std::mem::replace(&mut self.memories[memory], true);
                }
                false
            }
            (Op::Load, &[Operand::Place(place)]) => {
                let (memory, has_marked_address) = self.locate(program, place);
                has_marked_address || self.memories[memory]
            }
            (op, _) if op.nature() == Nature::Componentwise => {
                for component in results {
                    if operands.iter().any(|operand| self.is_marked(program, operand.component(component))) {
                        self.mark(operation.result.plus(component));
                    }
                }
                return;
            }
            (op, _) if op.nature() == Nature::Combining || op == Op::Read => {
                operands.iter().any(|&operand| self.is_marked(program, operand))
            }
            _ => false,
        };
        if marks_all {
            results.for_each(|component| _ = self.mark(operation.result.plus(component)));
        }
    }

    /// Tells whether any mark is new.
    fn spread_to_phis(&mut self, program: &Program, join: JoinId) -> bool {
        let mut has_new = false;
        for phi in program.phis_of(join) {
            let is_redundant = matches!(program.definition(phi.result), Some(Definition::Alias(_)));
            if !is_redundant && self.has_any(program, program.scalars(phi.incoming)) {
                has_new |= self.mark(phi.result);
            }
        }
        has_new
    }
}
