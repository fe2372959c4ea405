//! Division by a constant, as multiplication by its reciprocal.

use dixel_spec::bitcode::BinaryOp;

use super::{Mark, Module, Op, Ty, Val};

impl Module {
    /// Rewrites the divisions of a swept function. Until then, CSE may make one precise.
    pub fn multiply_by_reciprocals(&mut self, function: Val) {
        if !self.divides_floats {
            return;
        }
        let mut rest = self.function(function).body.range();
        let is_division = |module: &Self, value: Val| module[value].op == Op::Binary(BinaryOp::Div);
        while let Some(skipped) = self.code[rest.clone()].iter().position(|&value| is_division(self, value)) {
            let value = self.code[rest.start + skipped];
            rest.start += skipped + 1;
            if let Some(reciprocal) = self.usable_reciprocal(value) {
                self.keep(reciprocal);
                self.set_operand(value, 1, reciprocal);
                self.insts[value.index()].op = Op::Binary(BinaryOp::Mul);
            }
        }
    }

    /// As in DXC, a precise division takes only an exact reciprocal, and none takes one that a device may flush to zero.
    fn usable_reciprocal(&mut self, division: Val) -> Option<Val> {
        let divisor = self.as_float(self.operands(division)[1])?;
        let is_power_of_two = libm::frexp(divisor).0.abs() == 0.5;
        if self[division].mark != Mark::Fast && !is_power_of_two {
            return None;
        }
        let ty = self[division].ty;
        let reciprocal = self.nearest(ty, 1.0 / divisor);
        let magnitude = self.as_float(reciprocal)?.abs();
        (magnitude >= least_normal(ty) && magnitude.is_finite()).then_some(reciprocal)
    }
}

fn least_normal(ty: Ty) -> f64 {
    match ty {
        Ty::F16 => half::f16::MIN_POSITIVE.to_f64(),
        Ty::F32 => f32::MIN_POSITIVE.into(),
        _ => f64::MIN_POSITIVE,
    }
}
