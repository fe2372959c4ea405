//! What must be known of a legal program before its first instruction is written.

mod identities;
mod liveness;
mod phis;
mod structure;

use dixel_ir::{Map, Scalar, Set, op::Op};
use dixel_legalise::{ArrayId, JoinId, Phi, Position, Program, Value, WholeId};
pub use phis::PhiGroup;
pub use structure::{Construct, Role};

use crate::Job;

/// What is known of one computed value.
#[derive(Clone, Copy)]
struct Facts {
    /// Itself, unless an identity has made it another.
    replacement: Option<Value>,
    definition: Definition,
    scalar: Scalar,
    is_live: bool,
    /// The first value of the vector that it is a component of.
    vector: Option<Value>,
}

#[derive(Clone, Copy)]
enum Definition {
    Nowhere,
    Result(Position),
    Phi(JoinId, Phi),
}

#[derive(Default)]
pub struct Plan {
    /// By computed value.
    values: Vec<Facts>,
    /// By join.
    constructs: Vec<Construct>,
    /// By instruction: the innermost construct around it.
    parents: Vec<Option<JoinId>>,
    /// By instruction.
    live_insts: Vec<bool>,
    /// The blocks, which no instruction opens, in the order in which they start. An outer one comes first.
    pub blocks: Vec<JoinId>,
    /// The reads of which the program asks whether their memory was mapped.
    pub sparse_reads: Set<Position>,
    /// The operation that each payload is handed to.
    pub receivers: Map<WholeId, Op>,
    /// By array: the length of the longest vector that is loaded from it or stored to it.
    array_widths: Vec<u32>,
}

impl Plan {
    pub fn make(&mut self, job: Job, program: &Program) {
        self.find_structure(program);
        self.find_definitions(program);
        self.find_live_code(job, program);
        self.group_phis(program);
    }

    /// What a value stands for.
    #[inline]
    pub fn resolve(&self, program: &Program, value: Value) -> Value {
        let mut value = program.resolve(value);
        while let Some(replacement) = value.number().and_then(|number| self.values[number].replacement) {
            value = program.resolve(replacement);
        }
        value
    }

    /// What an `if` or switch branches on, and whether that is the opposite of its condition.
    pub fn branch_condition(&self, program: &Program, join: JoinId) -> (Value, bool) {
        let condition = self.resolve(program, program[join].condition.unwrap_or(Value::TRUE));
        match program.producer(condition) {
            Some((_, operation, component)) if operation.op == Op::Not && self.construct(join).role == Role::If => {
                (program.scalars_of(program.operands_of(operation)[0])[component as usize], true)
            }
            _ => (condition, false),
        }
    }

    /// `value` is a result, and has not been resolved.
    #[inline]
    pub fn is_live(&self, value: Value) -> bool {
        value.number().is_some_and(|number| self.values[number].is_live)
    }

    #[inline]
    pub fn keeps(&self, position: Position) -> bool {
        self.live_insts[position.index()]
    }

    pub fn construct(&self, join: JoinId) -> &Construct {
        &self.constructs[join.index()]
    }

    pub fn array_width(&self, array: ArrayId) -> u32 {
        self.array_widths[array.index()]
    }

    fn facts_mut(&mut self, value: Value) -> &mut Facts {
        let Some(number) = value.number() else { unreachable!("a result is computed") };
        &mut self.values[number]
    }
}

/// How many values an operation defines.
pub fn result_count(operation: &dixel_legalise::Operation) -> u32 {
    operation.ty.numeric().map_or(u32::from(operation.ty != dixel_ir::Type::VOID), dixel_ir::Numeric::scalars)
}

fn positioned(program: &Program) -> impl Iterator<Item = (Position, &dixel_legalise::Kind)> {
    program.insts.iter().enumerate().map(|(index, inst)| (Position::at(index), &inst.kind))
}
