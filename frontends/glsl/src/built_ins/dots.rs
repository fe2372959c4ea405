//! Dot products of integers. Their operands may differ in sign, so they convert to no common type.

use dixel_preprocessor::{report::Result, token::Span};
use spirv::{Op, PackedVectorFormat};

use crate::{
    expressions::{Argument, Expr},
    parser::Parser,
    types::{Base, Ty},
};

pub const NAMES: [&str; 4] = ["dotEXT", "dotAccSatEXT", "dotPacked4x8EXT", "dotPacked4x8AccSatEXT"];

pub struct Call {
    op: Op,
    result: Base,
    is_packed: bool,
    /// SPIR-V takes the signed operand first.
    is_swapped: bool,
}

pub fn resolve(name: &str, types: &[Ty]) -> Option<Call> {
    let (is_packed, accumulates) = (name.contains("Packed"), name.contains("AccSat"));
    let ([x, y], rest) = types.split_first_chunk()?;
    let (x, y) = (x.num().filter(|it| it.base.is_integer())?, y.num().filter(|it| it.base.is_integer())?);
    let is_signed = x.base.is_signed() || y.base.is_signed();
    let result = [[Base::Uint, Base::Int], [Base::U64, Base::I64]][x.base.bits() as usize / 64][usize::from(is_signed)];
    let fits = (x.rows, x.base.bits()) == (y.rows, y.base.bits())
        && if is_packed { (x.rows, x.base.bits()) == (1, 32) } else { x.rows > 1 }
        && rest.len() == usize::from(accumulates)
        && rest.iter().all(|total| total.converts_to(&result.into()));
    let ops = match (x.base.is_signed(), y.base.is_signed()) {
        (true, true) => [Op::SDot, Op::SDotAccSat],
        (false, false) => [Op::UDot, Op::UDotAccSat],
        _ => [Op::SUDot, Op::SUDotAccSat],
    };
    let is_swapped = is_signed && !x.base.is_signed();
    fits.then_some(Call { op: ops[usize::from(accumulates)], result, is_packed, is_swapped })
}

impl Parser<'_> {
    pub(super) fn integer_dot(&mut self, call: Call, arguments: Vec<Argument>, span: Span) -> Result<Expr> {
        let mut values = self.evaluated(arguments)?;
        if let Some(total) = values.get_mut(2) {
            *total = self.cast(total.clone(), call.result)?;
        }
        if call.is_swapped {
            values.swap(0, 1);
        }
        let mut operands = values.iter().map(|value| self.value(value)).collect::<Result<Vec<_>>>()?;
        operands.extend(call.is_packed.then_some(PackedVectorFormat::PackedVectorFormat4x8Bit as u32));
        Ok(Expr::value(call.result, self.emit(span, call.op, &call.result.into(), &operands), span))
    }
}
