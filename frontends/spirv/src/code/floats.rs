//! What decorations ask of float arithmetic.

use dixel_ir::{Builder, Building, Result, Scalar, Value};
use spirv::{Decoration, FPFastMathMode, FPRoundingMode};

use crate::{
    binary::{Id, Inst},
    module::Module,
    reader::Reader,
};

/// DXIL's fast math is all or nothing.
pub fn allows_fast_math(flags: u32) -> bool {
    let flags = FPFastMathMode::from_bits_retain(flags);
    flags.contains(FPFastMathMode::FAST) || flags.contains(FPFastMathMode::all() - FPFastMathMode::FAST)
}

impl Module<'_> {
    #[inline]
    pub(super) fn is_precise(&self, result: Id) -> bool {
        self.annotations.of(result, None).any(|annotation| match (annotation.decoration, annotation.operands) {
            (Some(Decoration::NoContraction), _) => true,
            (Some(Decoration::FPFastMathMode), &[flags]) => !allows_fast_math(flags),
            _ => false,
        })
    }
}

impl Reader<'_> {
    /// Leaves the usual conversion to its caller.
    pub(super) fn convert_float(&mut self, inst: &Inst) -> Result<Value> {
        let x = self.operand(inst, 2)?;
        let mode = self.module.decoration(inst.id(1)?, None, Decoration::FPRoundingMode);
        let Some(direction) = mode.and_then(FPRoundingMode::from_u32).filter(|&it| it != FPRoundingMode::RTE) else {
            return Ok(x);
        };
        let scalar = self.module.number(inst.id(0)?)?.shape.scalar;
        self.b.precisely(|b| rounded(b, x, scalar, direction))
    }
}

/// Converts as usual, and takes the neighbour if that went the wrong way. A float's bits count up with its magnitude.
fn rounded(b: &mut Builder, x: Value, scalar: Scalar, direction: FPRoundingMode) -> Result<Value> {
    let (wide, nearest) = (b.shape(x)?, b.cast(x, scalar)?);
    let word = match scalar {
        Scalar::F16 => Scalar::U16,
        Scalar::F32 => Scalar::U32,
        _ => return Ok(nearest),
    };
    let (back, zero) = (b.cast(nearest, wide.scalar)?, b.like(x, 0)?);
    let (exact, found) = (b.abs(x)?, b.abs(back)?);
    let grows = match direction {
        FPRoundingMode::RTP => b.greater(x, zero)?,
        FPRoundingMode::RTN => b.less(x, zero)?,
        _ => b.cast(zero, Scalar::Bool)?,
    };
    let (is_short, is_long, shrinks) = (b.less(found, exact)?, b.greater(found, exact)?, b.not(grows)?);
    let up = b.and(is_short, grows).and_then(|steps| b.cast(steps, word))?;
    let down = b.and(is_long, shrinks).and_then(|steps| b.cast(steps, word))?;
    let bits = b.bitcast(wide.of(word), nearest)?;
    let moved = b.add(bits, up).and_then(|bits| b.sub(bits, down))?;
    b.bitcast(wide.of(scalar), moved)
}
