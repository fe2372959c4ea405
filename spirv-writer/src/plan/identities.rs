//! Where each value is defined, and the identities of float arithmetic.
//!
//! The legaliser leaves those alone, since it learns only at its end what is precise.

use dixel_ir::{Scalar, op::Op};
use dixel_legalise::{JoinId, Kind, Operand, Operation, Program, Value, ValueData};

use super::{Definition, Facts, Plan, positioned, result_count};
use crate::fold::literal;

impl Plan {
    pub(super) fn find_definitions(&mut self, program: &Program) {
        let unknown = Facts {
            replacement: None,
            definition: Definition::Nowhere,
            scalar: Scalar::U32,
            is_live: false,
            vector: None,
        };
        self.values.clear();
        self.values.resize(program.computed_count(), unknown);
        for (position, kind) in positioned(program) {
            let definition = Definition::Result(position);
            match *kind {
                Kind::Operation(ref operation) => {
                    let ty = operation.ty.numeric();
                    let scalar = ty.map_or(Scalar::U32, |ty| ty.scalar);
                    let rows = ty.map_or(1, |ty| u32::from(ty.rows));
                    for component in 0..result_count(operation) {
                        let vector = (rows > 1).then(|| operation.result.plus(component - component % rows));
                        let replacement = self.identity(program, operation, component);
                        let facts = Facts { replacement, definition, scalar, is_live: false, vector };
                        *self.facts_mut(operation.result.plus(component)) = facts;
                    }
                }
                Kind::Lookup { table, result, .. } => {
                    let scalar = self.scalar_of(program, program.scalars(table)[0]);
                    *self.facts_mut(result) = Facts { definition, scalar, ..unknown };
                }
                Kind::Loop { header: join, .. } | Kind::Merge(join) => self.define_phis(program, join),
                _ => {}
            }
        }
    }

    /// A phi has no type of its own. A constant has no sign, so it says less than a computed value does.
    fn define_phis(&mut self, program: &Program, join: JoinId) {
        for &phi in program.phis_of(join) {
            let incoming =
                (0..program[join].edge_count).map(|edge| self.resolve(program, program.incoming(&phi, edge)));
            let is_defined = |value: &Value| {
                value.number().is_some_and(|number| !matches!(self.values[number].definition, Definition::Nowhere))
            };
            let typical = incoming.clone().find(is_defined).unwrap_or(program.incoming(&phi, 0));
            let scalar = self.scalar_of(program, typical);
            let facts = self.facts_mut(phi.result);
            facts.definition = Definition::Phi(join, phi);
            facts.scalar = scalar;
        }
    }

    /// The type in which a value is at hand.
    pub fn scalar_of(&self, program: &Program, value: Value) -> Scalar {
        match program.data(self.resolve(program, value)) {
            ValueData::Computed(number) => self.values[number as usize].scalar,
            ValueData::Number(literal) => literal.scalar,
            ValueData::Unset(scalar) => scalar,
            ValueData::NoObject(_) | ValueData::Origin(_) => Scalar::U32,
        }
    }

    /// The operand that one result of an operation is equal to.
    fn identity(&self, program: &Program, operation: &Operation, component: u32) -> Option<Value> {
        let scalar = operation.ty.numeric()?.scalar;
        let of = |operand: Operand| self.resolve(program, program.scalars_of(operand)[component as usize]);
        let (op, x, y) = match (operation.op, program.operands_of(operation)) {
            (Op::NonUniform, &[x]) => return Some(of(x)),
            (op @ (Op::Add | Op::Sub | Op::Mul | Op::Div), &[x, y]) if scalar.is_float() => (op, of(x), of(y)),
            _ => return None,
        };
        if operation.is_precise || operation.precise_results & Operation::result_bit(component) != 0 {
            return None;
        }
        let number = |value| literal(program, value, scalar).map(|it| it.to_f64());
        match (op, number(x), number(y)) {
            (Op::Add | Op::Sub, _, Some(0.0)) | (Op::Mul | Op::Div, _, Some(1.0)) | (Op::Mul, Some(0.0), _) => Some(x),
            (Op::Add, Some(0.0), _) | (Op::Mul, Some(1.0), _) | (Op::Mul, _, Some(0.0)) => Some(y),
            _ => None,
        }
    }
}
