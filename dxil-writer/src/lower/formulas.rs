//! Folding for the legaliser: an operation on constants is lowered as ever, and the low builder folds each step of it.

use dixel_ir::{
    Contents, Type,
    op::{Nature, Op},
};
use dixel_legalise::{Formulas, Operand, Position, Program};
use dixel_spec::triple::Target;

use super::{Lowerer, Scratch};
use crate::{
    low::{Builder, Precision},
    program::Unit,
};

pub struct Folder<'a> {
    ir: &'a Contents,
    target: Target,
    unit: &'a Unit<'a>,
    b: &'a mut Builder,
    s: &'a mut Scratch,
}

impl<'a> Folder<'a> {
    pub fn new(ir: &'a Contents, target: Target, unit: &'a Unit, b: &'a mut Builder, s: &'a mut Scratch) -> Self {
        // What does not fold goes into a body that no function gets.
        b.begin_function();
        Self { ir, target, unit, b, s }
    }
}

impl Formulas for Folder<'_> {
    fn evaluate(
        &mut self,
        program: &Program,
        op: Op,
        ty: Type,
        operands: &[Operand],
        is_precise: bool,
    ) -> Option<[u64; 16]> {
        // Something precise may yet depend on it.
        self.b.precision = if is_precise { Precision::Stated } else { Precision::Inherited };
        let mut lowerer = Lowerer { ir: self.ir, program, target: self.target, unit: self.unit, b: self.b, s: self.s };
        let mut bits = [0; 16];
        if op.nature() == Nature::Componentwise {
            let result = lowerer.componentwise(op, ty, operands, 0);
            bits[0] = lowerer.b.as_bits(result)?;
            return Some(bits);
        }
        let results = lowerer.step(Position::at(0), op, ty, operands).ok()?;
        for (bits, &result) in bits.iter_mut().zip(lowerer.scalars(results)) {
            *bits = lowerer.b.as_bits(result)?;
        }
        Some(bits)
    }
}
