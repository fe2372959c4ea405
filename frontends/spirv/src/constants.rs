//! Constants. Those for specialisation get their values as the module is read, since types may depend on them.

use std::sync::Arc;

use dixel_ir::{Error, Literal, Result, Scalar, Type, Value, bail, ensure};
use spirv::{Decoration, Op};

use crate::{
    binary::{Id, Inst},
    code::LEAST_NORMAL_HALF,
    module::{Definition, Module},
    overrides::Overrides,
    reader::{Few, Reader},
    tables,
    types::{Number, Ty},
};

#[derive(Clone)]
pub enum Constant {
    /// The bits, with zeros above them.
    Scalar(u64),
    Composite(Arc<[Constant]>),
    /// Every scalar is zero.
    Null,
}

/// An operand of a constant operation.
#[derive(Clone, Copy)]
struct Bits(u64, Number);

impl Bits {
    fn signed(self) -> i64 {
        let unused = 64 - self.1.bits();
        (self.0 << unused) as i64 >> unused
    }

    fn float(self) -> f64 {
        Literal::from_bits(self.1.shape.scalar, self.0).to_f64()
    }
}

fn scalar(bits: u64, number: Number) -> Constant {
    Constant::Scalar(bits & u64::MAX >> (64 - number.bits()))
}

impl Constant {
    fn bits(&self) -> u64 {
        if let Self::Scalar(bits) = *self { bits } else { 0 }
    }

    /// A scalar stands for each component.
    fn part(&self, index: u32) -> Self {
        match self {
            Self::Composite(parts) => parts.get(index as usize).cloned().unwrap_or(Self::Null),
            whole => whole.clone(),
        }
    }
}

impl Module<'_> {
    pub fn constant(&self, id: Id) -> Result<&(Id, Constant)> {
        let Definition::Constant(index) = self.definition(id) else { bail!("{id} is no constant") };
        Ok(&self.constants[index as usize])
    }

    /// A constant that is an integer. One that does not fit is the greatest that does.
    pub fn integer(&self, id: Id) -> Result<u32> {
        self.constant(id).map(|(_, constant)| constant.bits().try_into().unwrap_or(u32::MAX))
    }

    pub fn integers<const N: usize>(&self, id: Id) -> Result<[u32; N]> {
        self.constant(id).map(|(_, constant)| std::array::from_fn(|index| constant.part(index as u32).bits() as u32))
    }

    #[inline(never)]
    pub(super) fn declare_constant(&mut self, inst: &Inst, overrides: &mut Overrides) -> Result<()> {
        let (ty, id) = (inst.id(0)?, inst.id(1)?);
        let declared = self.declared(ty)?;
        let stated =
            |number| Ok::<_, Error>(scalar(u64::from(inst.word_or_zero(3)) << 32 | u64::from(inst.word(2)?), number));
        // Most are plain numbers.
        if let (Op::Constant, Ty::Number(number, None)) = (inst.op, declared.ty) {
            return self.add_constant(id, ty, stated(number)?);
        }
        let is_number = matches!(declared.ty, Ty::Number(_, None));
        self.has_tables |= declared.scalars >= tables::LEAST_SCALARS;
        let mut constant = match inst.op {
            Op::ConstantTrue | Op::SpecConstantTrue if is_number => Constant::Scalar(1),
            Op::SpecConstant if is_number => stated(self.number(ty)?)?,
            Op::ConstantComposite | Op::SpecConstantComposite => self.composite(ty, inst.ids(2))?,
            Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT => {
                let count = self.part_count(ty)?.unwrap_or(0).min(u16::MAX.into());
                self.composite(ty, std::iter::repeat_n(inst.id(2)?, count as usize))?
            }
            Op::SpecConstantOp => self.operate(inst.choice(2, Op::from_u32)?, ty, inst.rest(3))?,
            // What is left is false, null or undefined, or has a type that is refused where it is used.
            _ => Constant::Null,
        };
        let mut is_open = matches!(inst.op, Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse);
        if is_open
            && !overrides.is_empty()
            && let Some((key, value)) =
                overrides.take(self.decoration(id, None, Decoration::SpecId), self.name(id, None).as_deref())
        {
            let number = self.number(ty)?;
            let literal = Literal::holding(number.shape.scalar, value);
            let Some(literal) = literal else { bail!(Usage, "the constant `{key}` cannot hold {value}") };
            constant = scalar(literal.bits(), number);
            is_open = false;
        }
        self.has_open_constants |= is_open;
        self.add_constant(id, ty, constant)
    }

    #[inline(always)]
    fn add_constant(&mut self, id: Id, ty: Id, constant: Constant) -> Result<()> {
        self.constants.push((ty, constant));
        self.define(id, Definition::Constant(self.constants.len() as u32 - 1))
    }

    #[inline(never)]
    fn composite(&self, ty: Id, parts: impl Iterator<Item = Id> + Clone) -> Result<Constant> {
        parts.clone().try_for_each(|id| self.constant(id).map(drop))?;
        // A list whose length is known is allocated once.
        let parts: Arc<[_]> = parts.map(|id| self.constant(id).map_or(Constant::Null, |it| it.1.clone())).collect();
        let is_refused_later = matches!(self.ty(ty)?, Ty::Unsupported(_));
        ensure!(
            is_refused_later || self.part_count(ty)? == Some(parts.len() as u32),
            "a constant does not fit its type"
        );
        Ok(if is_refused_later { Constant::Null } else { Constant::Composite(parts) })
    }

    #[inline(never)]
    fn operate(&self, op: Op, ty: Id, operands: &[u32]) -> Result<Constant> {
        let operand = |position: usize| self.constant(Id(operands.get(position).copied().unwrap_or(0)));
        let rest = |first: usize| operands.get(first..).unwrap_or_default();
        match op {
            Op::CompositeExtract => Ok(rest(1).iter().fold(operand(0)?.1.clone(), |whole, &index| whole.part(index))),
            Op::CompositeInsert => self.inserted(ty, &operand(1)?.1, rest(2), &operand(0)?.1),
            Op::VectorShuffle => {
                let ((first_type, first), (_, second)) = (operand(0)?, operand(1)?);
                let length = self.part_count(*first_type)?.unwrap_or(0);
                let pick = |&index: &u32| if index < length { first.part(index) } else { second.part(index - length) };
                Ok(Constant::Composite(rest(2).iter().map(pick).collect()))
            }
            Op::Select if let (_, condition @ (Constant::Scalar(_) | Constant::Null)) = operand(0)? => {
                Ok(operand(if condition.bits() != 0 { 1 } else { 2 })?.1.clone())
            }
            _ => {
                let (result, last) = (self.number(ty)?, operands.len().saturating_sub(1));
                let component = |index| {
                    let bits = |at: usize| {
                        operand(at.min(last)).and_then(|(ty, it)| Ok(Bits(it.part(index).bits(), self.number(*ty)?)))
                    };
                    Ok(scalar(evaluate(op, [bits(0)?, bits(1)?, bits(2)?], result.shape.scalar)?, result))
                };
                match result.shape.scalars() {
                    1 => component(0),
                    count => (0..count).map(component).collect::<Result<_>>().map(Constant::Composite),
                }
            }
        }
    }

    fn inserted(&self, ty: Id, whole: &Constant, path: &[u32], part: &Constant) -> Result<Constant> {
        let [index, rest @ ..] = path else { return Ok(part.clone()) };
        let count = self.part_count(ty)?.filter(|count| (index + 1..=u16::MAX.into()).contains(count));
        let Some(count) = count else { bail!("a constant has no such part") };
        let changed = self.inserted(self.part(ty, Some(*index))?, &whole.part(*index), rest, part)?;
        Ok(Constant::Composite(
            (0..count).map(|at| if at == *index { changed.clone() } else { whole.part(at) }).collect(),
        ))
    }
}

/// What the specification leaves undefined, such as a division by zero, is zero.
fn evaluate(op: Op, [a, b, c]: [Bits; 3], result: Scalar) -> Result<u64> {
    let (x, y, count) = (a.signed(), b.signed(), b.0 as u32);
    Ok(match op {
        Op::UConvert => a.0,
        Op::SConvert => x as u64,
        Op::FConvert => Literal::nearest(result, a.float()).bits(),
        Op::QuantizeToF16 if a.float().abs() < LEAST_NORMAL_HALF => 0,
        Op::QuantizeToF16 => Literal::nearest(result, Literal::rounded(a.float(), 16)).bits(),
        Op::SNegate => a.0.wrapping_neg(),
        Op::Not => !a.0,
        Op::IAdd => a.0.wrapping_add(b.0),
        Op::ISub => a.0.wrapping_sub(b.0),
        Op::IMul => a.0.wrapping_mul(b.0),
        Op::UDiv => a.0.checked_div(b.0).unwrap_or(0),
        Op::SDiv => x.checked_div(y).unwrap_or(0) as u64,
        Op::UMod => a.0.checked_rem(b.0).unwrap_or(0),
        Op::SRem => x.checked_rem(y).unwrap_or(0) as u64,
        Op::SMod => {
            x.checked_rem(y).map_or(0, |rest| if rest != 0 && (rest < 0) != (y < 0) { rest + y } else { rest }) as u64
        }
        Op::ShiftLeftLogical => a.0.checked_shl(count).unwrap_or(0),
        Op::ShiftRightLogical => a.0.checked_shr(count).unwrap_or(0),
        Op::ShiftRightArithmetic => x.checked_shr(count).unwrap_or(0) as u64,
        Op::BitwiseOr | Op::LogicalOr => a.0 | b.0,
        Op::BitwiseXor => a.0 ^ b.0,
        Op::BitwiseAnd | Op::LogicalAnd => a.0 & b.0,
        Op::LogicalNot => (a.0 == 0).into(),
        Op::IEqual | Op::LogicalEqual => (a.0 == b.0).into(),
        Op::INotEqual | Op::LogicalNotEqual => (a.0 != b.0).into(),
        Op::ULessThan => (a.0 < b.0).into(),
        Op::ULessThanEqual => (a.0 <= b.0).into(),
        Op::UGreaterThan => (a.0 > b.0).into(),
        Op::UGreaterThanEqual => (a.0 >= b.0).into(),
        Op::SLessThan => (x < y).into(),
        Op::SLessThanEqual => (x <= y).into(),
        Op::SGreaterThan => (x > y).into(),
        Op::SGreaterThanEqual => (x >= y).into(),
        Op::Select => {
            if a.0 != 0 {
                b.0
            } else {
                c.0
            }
        }
        _ => bail!(Unsupported, "a shader's constant cannot be computed by Op{op:?}"),
    })
}

impl Reader<'_> {
    #[inline]
    pub fn constant(&mut self, ty: Id, constant: &Constant) -> Result<Value> {
        let own = self.ty(ty)?;
        let Ty::Number(number, None) = *self.module.ty(ty)? else { return self.composite_constant(ty, own, constant) };
        let (bits, scalar) = (Bits(constant.bits(), number), number.shape.scalar);
        Ok(Literal::from_bits(scalar, if scalar.is_signed() { bits.signed() as u64 } else { bits.0 }).into())
    }

    /// A composite is built where it is used, since the IR has only scalar constants.
    #[inline(never)]
    fn composite_constant(&mut self, ty: Id, own: Type, constant: &Constant) -> Result<Value> {
        let parts = if let Constant::Composite(parts) = constant { &parts[..] } else { &[] };
        if parts.is_empty() {
            return self.b.zero(own);
        }
        let mut values = Few::new();
        for (part, index) in parts.iter().zip(0..) {
            values.push(self.constant(self.module.part(ty, Some(index))?, part)?);
        }
        self.b.construct(own, &values)
    }
}
