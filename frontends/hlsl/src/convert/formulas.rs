//! The intrinsics that are arithmetic on other operations. Each computes what DXC's does.

use dixel_ir::{Result, Type, Value, bail};

use super::{Converter, types::numeric_type};
use crate::{
    Version,
    builtin::Action,
    constant::Constant,
    tree::{ExprId, ExprKind},
    types::{Numeric, Scalar, Shape},
};

impl Converter<'_> {
    pub(super) fn formula(
        &mut self,
        action: Action,
        operands: &[Value],
        arguments: &[ExprId],
        result: Numeric,
    ) -> Result<Value> {
        let generic = self.number(self.program[arguments[0]].ty)?;
        match (action, operands) {
            (Action::Scale(factor), &[x]) => self.scaled(x, factor, generic),
            (Action::Log10, &[x]) => {
                self.b.log2(x).and_then(|log| self.scaled(log, std::f64::consts::LOG10_2, generic))
            }
            (Action::Rcp, &[x]) => self.constant(1.0, generic).and_then(|one| self.b.div(one, x)),
            (Action::Distance, &[a, b]) => self.b.sub(a, b).and_then(|between| self.b.length(between)),
            (Action::Ldexp, &[x, exponent]) => self.b.exp2(exponent).and_then(|power| self.b.mul(power, x)),
            (Action::Pow, &[x, y]) => self.power(x, y, arguments[1], generic),
            (Action::Fwidth, &[x]) => {
                let (across, down) = (self.b.ddx_coarse(x)?, self.b.ddy_coarse(x)?);
                let (across, down) = (self.b.abs(across)?, self.b.abs(down)?);
                self.b.add(across, down)
            }
            (Action::FaceForward, &[normal, incident, reference]) => {
                let (cosine, zero) =
                    (self.b.dot(incident, reference)?, self.constant(0.0, generic.shaped(Shape::Scalar))?);
                let (is_facing, flipped) = (self.b.less(cosine, zero)?, self.b.neg(normal)?);
                self.b.select(is_facing, normal, flipped)
            }
            (Action::DistanceVector, &[a, b]) => {
                let (one, product) = (self.constant(1.0, generic.shaped(Shape::Scalar))?, self.b.mul(a, b)?);
                let parts = [one, self.b.extract(product, 1)?, self.b.extract(a, 2)?, self.b.extract(b, 3)?];
                self.b.construct(numeric_type(result), &parts)
            }
            (Action::Lit, &[diffuse, specular, shininess]) => {
                let (zero, one) = (self.constant(0.0, generic)?, self.constant(1.0, generic)?);
                let (is_unlit, is_dull) = (self.b.less(diffuse, zero)?, self.b.less(specular, zero)?);
                let (has_no_glint, glint) =
                    (self.b.or(is_unlit, is_dull)?, self.power(specular, shininess, arguments[2], generic)?);
                let parts =
                    [one, self.b.select(is_unlit, zero, diffuse)?, self.b.select(has_no_glint, zero, glint)?, one];
                self.b.construct(numeric_type(result), &parts)
            }
            (Action::ColorToBytes, &[color]) => {
                let reordered = self.b.swizzle(color, &[2, 1, 0, 3])?;
                let scaled = self.scaled(reordered, 255.001_953, generic)?;
                self.convert_numbers(scaled, generic, result)
            }
            (Action::AsDouble, &[low, high]) => self.by_scalars(result, |this, position| {
                let words =
                    [this.scalar_of(low, generic.shape, position)?, this.scalar_of(high, generic.shape, position)?];
                let words = this.b.construct(Type::U32.vector(2), &words)?;
                this.b.bitcast(Type::F64, words)
            }),
            (Action::Msad4, &[reference, source, sums]) => {
                let (low, high) = (self.b.extract(source, 0)?, self.b.extract(source, 1)?);
                let windows = self.by_scalars(result, |this, byte| {
                    let kept = this.b.shr(low, 8 * byte)?;
                    if byte == 0 { Ok(low) } else { this.b.insert_bits(8 * byte, 32 - 8 * byte, high, kept) }
                })?;
                let references = self.splat(reference, result)?;
                self.b.msad(references, windows, sums)
            }
            (Action::AddUint64, &[a, b]) => {
                let mut carry = Value::from(0u32);
                self.by_scalars(result, |this, word| {
                    let (a, b) = (this.b.extract(a, word)?, this.b.extract(b, word)?);
                    if word % 2 == 1 {
                        return this.b.add(a, b).and_then(|sum| this.b.add(sum, carry));
                    }
                    let sum = this.b.add_with_carry(a, b)?;
                    carry = this.b.extract(sum, 1)?;
                    this.b.extract(sum, 0)
                })
            }
            _ => bail!("this intrinsic cannot take these arguments"),
        }
    }

    pub(super) fn scaled(&mut self, x: Value, factor: f64, ty: Numeric) -> Result<Value> {
        let factor = self.constant(factor, ty)?;
        self.b.mul(x, factor)
    }

    fn by_scalars(&mut self, ty: Numeric, mut scalar: impl FnMut(&mut Self, u32) -> Result<Value>) -> Result<Value> {
        let scalars = (0..ty.count()).map(|position| scalar(self, position)).collect::<Result<Vec<_>>>()?;
        self.b.construct(numeric_type(ty), &scalars)
    }

    /// A square is a product. HLSL 2016 also multiplies out small whole powers, which gives a negative base a result.
    fn power(&mut self, x: Value, y: Value, written: ExprId, ty: Numeric) -> Result<Value> {
        let whole = self.whole_number(written);
        let most = |exponent: i32| if exponent < 0 { ty.count() + 1 } else { 2 * ty.count() + 1 };
        let is_cheap = |exponent: &i32| {
            let magnitude = exponent.unsigned_abs();
            magnitude.checked_ilog2().is_none_or(|squares| squares + magnitude.count_ones() - 1 <= most(*exponent))
        };
        let exponent = whole.filter(|whole| *whole == 2 || (self.options.version <= Version::V2016 && is_cheap(whole)));
        let Some(exponent) = exponent else { return self.b.pow(x, y) };
        let (one, mut product, mut square) = (self.constant(1.0, ty)?, None, x);
        for bit in 0..i32::BITS - exponent.unsigned_abs().leading_zeros() {
            square = if bit == 0 { x } else { self.b.mul(square, square)? };
            if exponent.unsigned_abs() >> bit & 1 == 1 {
                product = Some(product.map_or(Ok(square), |product| self.b.mul(product, square))?);
            }
        }
        if exponent < 0 { self.b.div(one, product.unwrap_or(one)) } else { Ok(product.unwrap_or(one)) }
    }

    /// The two results of an intrinsic with `out` parameters, and their type. The second is what it returns, if any.
    pub(super) fn split(&mut self, action: Action, x: Value, ty: Numeric) -> Result<([Value; 2], Numeric)> {
        Ok(match action {
            Action::SinCos => ([self.b.sin(x)?, self.b.cos(x)?], ty),
            Action::Modf => {
                let whole = self.b.trunc(x)?;
                ([whole, self.b.sub(x, whole)?], ty)
            }
            Action::Frexp => {
                let exponent = self.by_scalars(ty, |this, position| this.float_part(x, ty, position, true))?;
                ([exponent, self.by_scalars(ty, |this, position| this.float_part(x, ty, position, false))?], ty)
            }
            _ => {
                let words = ty.of(Scalar::Uint);
                let mut word = |which: u32| {
                    self.by_scalars(words, |this, position| {
                        let double = this.scalar_of(x, ty.shape, position)?;
                        let both = this.b.bitcast(Type::U32.vector(2), double)?;
                        this.b.extract(both, which)
                    })
                };
                ([word(0)?, word(1)?], words)
            }
        })
    }

    /// The exponent or the mantissa of one component. Both are zero for zero, and the mantissa has no sign.
    fn float_part(&mut self, x: Value, ty: Numeric, position: u32, wants_exponent: bool) -> Result<Value> {
        const HALF: i32 = 0x3f00_0000;
        let x = self.scalar_of(x, ty.shape, position)?;
        let (bits, is_nonzero) = (self.b.bitcast(Type::I32, x)?, self.b.not_equal(x, 0f32)?);
        let part = if wants_exponent {
            let biased = self.b.and(bits, 0x7f80_0000)?;
            let unbiased = self.b.sub(biased, HALF)?;
            let exponent = self.b.shr(unbiased, 23u32)?;
            self.b.convert(Type::F32, exponent)?
        } else {
            let fraction = self.b.and(bits, 0x007f_ffff)?;
            let mantissa = self.b.or(fraction, HALF)?;
            self.b.bitcast(Type::F32, mantissa)?
        };
        self.b.select(is_nonzero, part, 0f32)
    }

    /// The value of every component, if it is one constant whole number.
    fn whole_number(&self, id: ExprId) -> Option<i32> {
        match self.program[id].kind {
            ExprKind::Constant(Constant::Integer(value)) => value.try_into().ok(),
            ExprKind::Constant(Constant::Float(value)) => (f64::from(value as i32) == value).then_some(value as i32),
            ExprKind::Convert(single) if matches!(self.program[single].kind, ExprKind::Constant(_)) => {
                self.whole_number(single)
            }
            ExprKind::Construct(parts) => {
                let mut numbers = self.program[parts].iter().map(|&part| self.whole_number(part));
                let first = numbers.next()??;
                numbers.all(|other| other == Some(first)).then_some(first)
            }
            _ => None,
        }
    }
}
