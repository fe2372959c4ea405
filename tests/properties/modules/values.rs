//! Random operands.

use dixel::ir::{Type, Value};
use dixel_ir::{Literal, Operand, Scalar, op::Op};

use super::Generator;

/// The numbers at which folding tends to go wrong.
const EDGES: [f64; 12] = [0.0, 0.0, 1.0, 1.0, 2.0, 3.0, -1.0, 32.0, 0.5, -2147483648.0, f64::INFINITY, f64::NAN];

impl Generator {
    pub fn literal(&mut self, scalar: Scalar) -> Value {
        Literal::nearest(scalar, self.pick(&EDGES)).into()
    }

    /// A visible value that suits, if there is one.
    pub fn visible(&mut self, suits: impl Fn(Value, Option<Type>) -> bool) -> Option<Value> {
        let fitting: Vec<_> =
            self.values.iter().copied().filter(|&value| suits(value, self.b.type_of(value))).collect();
        self.rng.choice(fitting)
    }

    pub fn value_of(&mut self, ty: Type) -> Value {
        if let Some(found) = self.visible(|_, found| found == Some(ty)).filter(|_| !self.one_in(3)) {
            return found;
        }
        let made = match ty.numeric() {
            Some(numeric) if numeric.scalars() == 1 => {
                let other = self.visible(|_, found| found.and_then(Type::numeric).is_some_and(|it| it.scalars() == 1));
                match other.filter(|_| self.rng.bool()) {
                    Some(other) => self.b.convert(ty, other),
                    None => return self.literal(numeric.scalar),
                }
            }
            Some(numeric) if !numeric.is_matrix() => {
                let parts: Vec<_> = (0..numeric.rows).map(|_| self.value_of(numeric.scalar.ty())).collect();
                self.b.push(Op::Construct, ty, &parts)
            }
            _ => self.b.buffer_load(ty, self.sink, 0u32, None).or_else(|_| self.b.push(Op::Zero, ty, &[])),
        };
        made.unwrap_or(Value::unowned(Operand::Absent))
    }

    /// A guess at an operand, from its name.
    pub fn operand(&mut self, name: &str) -> Value {
        let length = self.rng.u32(1..=4);
        let is_other = |_, ty: Option<Type>| ty.is_some_and(|ty| ty.numeric().is_none());
        let found = match name {
            "varying" => {
                self.rng.choice(&self.varyings).map(|&(varying, ..)| Value::unowned(Operand::Varying(varying)))
            }
            "sampler" => Some(self.values[self.rng.usize(..2)]),
            "buffer" | "resource" | "texture" | "array" | "scene" | "pointer" | "payload" | "parameter"
            | "attributes" => self.visible(is_other),
            "loaded" => self.values.last().copied(),
            "coordinates" | "address" | "offset" | "ddx" | "ddy" if !self.one_in(4) => {
                let scalar = self.pick(&[Type::F32, Type::I32, Type::U32]);
                Some(self.value_of(scalar.vector(length)))
            }
            "offset" => Some((4 * self.rng.u32(..8)).into()),
            "origin" | "direction" => Some(self.value_of(Type::F32.vector(3))),
            "groups" | "indices" => Some(self.value_of(Type::U32.vector(length))),
            "condition" | "clamped" => Some(self.value_of(Type::BOOL)),
            "bias" | "compare" | "min_level" | "t" | "t_min" | "t_max" => Some(self.value_of(Type::F32)),
            "level" if self.rng.bool() => Some(self.value_of(Type::F32)),
            "value" | "expected" | "composite" | "vector" | "matrix" | "left" | "right" | "if_true" | "if_false"
            | "parts" => self.visible(|_, _| true).filter(|_| self.rng.bool()).or_else(|| {
                let ty = self.numeric_type();
                Some(self.value_of(ty))
            }),
            _ if self.rng.bool() => Some((length - 1).into()),
            _ => Some(self.value_of(Type::U32)),
        };
        found.unwrap_or(Value::unowned(Operand::Absent))
    }
}
