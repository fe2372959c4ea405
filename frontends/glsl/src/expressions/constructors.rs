//! Conversions and constructors.

use dixel_preprocessor::{
    report::{Result, fail, require},
    token::Span,
};
use spirv::Op;

use super::{Expr, Form};
use crate::{
    constants::Atom,
    declarations::{MAX_PARTS, is_completed_by},
    parser::Parser,
    types::{self, Base, Image, Num, Ty},
};

/// A constant with more scalars is built by code, which bounds what a short text can ask for.
const MAX_CONSTANT_SCALARS: u32 = 1 << 18;

impl Parser<'_> {
    pub fn numeric(&self, expr: &Expr) -> Result<Num> {
        expr.ty.num().map_or_else(|| fail!(expr.span, "expected a scalar, vector or matrix, not `{}`", expr.ty), Ok)
    }

    /// Converts as GLSL does without being asked to.
    pub fn converted(&mut self, expr: Expr, ty: &Ty) -> Result<Expr> {
        require!(expr.ty.converts_to(ty), expr.span, "expected `{ty}`, not `{}`", expr.ty);
        ty.num().map_or(Ok(expr.clone()), |num| self.cast(expr, num.base))
    }

    /// Converts each component.
    pub fn cast(&mut self, expr: Expr, to: Base) -> Result<Expr> {
        let (own, span) = (self.numeric(&expr)?, expr.span);
        let ty = Ty::Num(own.of(to));
        if own.base == to {
            return Ok(expr);
        }
        if let Some(atoms) = expr.atoms() {
            return Ok(Expr { ty, form: Form::Constant(atoms.iter().map(|atom| atom.to(to)).collect()), span });
        }
        let value = self.value(&expr)?;
        let mut filled = |num: Num, number| {
            self.writer.constant(&num.into(), &vec![Atom::Integer(number).to(num.base); num.scalars() as usize])
        };
        let (op, operands) = match (own.base, to) {
            (Base::Bool, _) => (Op::Select, vec![value, filled(own.of(to), 1), filled(own.of(to), 0)]),
            (from, Base::Bool) => {
                (if from.is_float() { Op::FUnordNotEqual } else { Op::INotEqual }, vec![value, filled(own, 0)])
            }
            (from, _) if from.is_float() && to.is_float() => (Op::FConvert, vec![value]),
            (from, _) if from.is_float() => {
                (if to.is_signed() { Op::ConvertFToS } else { Op::ConvertFToU }, vec![value])
            }
            (from, _) if to.is_float() => {
                (if from.is_signed() { Op::ConvertSToF } else { Op::ConvertUToF }, vec![value])
            }
            (from, _) => (if from.is_signed() { Op::SConvert } else { Op::UConvert }, vec![value]),
        };
        Ok(Expr::value(ty.clone(), self.emit(span, op, &ty, &operands), span))
    }

    /// A scalar in each component of a shape. Anything else stays as it is.
    pub fn spread(&mut self, expr: Expr, shape: Num) -> Result<Expr> {
        let (own, span) = (self.numeric(&expr)?, expr.span);
        if own.scalars() > 1 || shape.scalars() == 1 {
            return Ok(expr);
        }
        let scalar = self.loaded(expr)?;
        self.assembled(shape.of(own.base).into(), &vec![scalar; shape.scalars() as usize], span)
    }

    /// From parts that fit. Those of a vector or matrix may have any shape.
    pub fn assembled(&mut self, ty: Ty, parts: &[Expr], span: Span) -> Result<Expr> {
        if let ([only], Ty::Num(_)) = (parts, &ty)
            && only.ty == ty
        {
            return Ok(Expr { span, ..only.clone() });
        }
        if let Some(atoms) =
            parts.iter().map(Expr::atoms).collect::<Option<Vec<_>>>().filter(|_| ty.scalars() <= MAX_CONSTANT_SCALARS)
        {
            return Ok(Expr { ty, form: Form::Constant(atoms.concat().into()), span });
        }
        let operands = parts.iter().map(|part| self.value(part)).collect::<Result<Vec<_>>>()?;
        Ok(Expr::value(ty.clone(), self.emit(span, Op::CompositeConstruct, &ty, &operands), span))
    }

    /// From one value for each member, element, column or component.
    pub fn composite(&mut self, ty: &Ty, parts: Vec<Expr>, span: Span) -> Result<Expr> {
        require!(parts.len() <= MAX_PARTS, span, Limit, "a list has at most {MAX_PARTS} values");
        let ty = match (ty, parts.first()) {
            (Ty::Array(element, length), Some(first)) => {
                let element = if is_completed_by(element, &first.ty) { first.ty.clone() } else { (**element).clone() };
                element.array(length.or(Some(parts.len() as u32)))
            }
            _ => ty.clone(),
        };
        let (wanted, given) = (ty.part_count().unwrap_or(1), parts.len());
        require!(wanted as usize == given && ty.scalars() > 0, span, "a `{ty}` takes {wanted} values, not {given}");
        let parts = parts
            .into_iter()
            .zip(0..)
            .map(|(part, index)| self.converted(part, &ty.part(index)))
            .collect::<Result<Vec<_>>>()?;
        self.assembled(ty, &parts, span)
    }

    pub fn construct(&mut self, ty: Ty, arguments: Vec<Expr>, span: Span) -> Result<Expr> {
        match (&ty, &arguments[..]) {
            (&Ty::Num(num), _) => self.construct_numeric(num, arguments, span),
            (&Ty::Image(image, _), [texture, sampler]) if image.form == types::Form::Combined => {
                let wanted = Ty::Image(
                    Image { form: types::Form::Texture, is_shadow: false, ..image },
                    spirv::ImageFormat::Unknown,
                );
                let parts = [self.converted(texture.clone(), &wanted)?, self.converted(sampler.clone(), &Ty::Sampler)?];
                let operands = [self.value(&parts[0])?, self.value(&parts[1])?];
                Ok(Expr::value(ty.clone(), self.emit(span, Op::SampledImage, &ty, &operands), span))
            }
            (Ty::Array(..) | Ty::Struct(_), _) => self.composite(&ty, arguments, span),
            _ => fail!(span, "a `{ty}` cannot be made this way"),
        }
    }

    fn construct_numeric(&mut self, num: Num, arguments: Vec<Expr>, span: Span) -> Result<Expr> {
        let mut values = arguments.into_iter().map(|it| self.cast(it, num.base)).collect::<Result<Vec<_>>>()?;
        if let [only] = &values[..] {
            let own = self.numeric(only)?;
            if num.is_matrix() && own != num && (own.is_matrix() || own.scalars() == 1) {
                return self.on_identity(num, only, own, span);
            }
            if own.scalars() == 1 {
                return self.spread(Expr { span, ..only.clone() }, num);
            }
        }
        let (ty, last) = (Ty::Num(num), values.pop());
        let before: u32 = values.iter().map(|value| value.ty.scalars()).sum();
        let Some(last) = last.filter(|last| before + last.ty.scalars() >= num.scalars()) else {
            fail!(span, "a `{ty}` needs more components")
        };
        require!(before < num.scalars(), last.span, "a `{ty}` has no room for this");
        // The last may have more than is needed.
        if before + last.ty.scalars() == num.scalars() {
            values.push(last);
        } else {
            let own = self.numeric(&last)?;
            for index in 0..num.scalars() - before {
                values.push(self.cell(&last, own, index / own.rows, index % own.rows)?);
            }
        }
        self.assembled(ty, &values, span)
    }

    fn cell(&mut self, whole: &Expr, shape: Num, column: u32, row: u32) -> Result<Expr> {
        let vector = if shape.is_matrix() { self.part(whole.clone(), column, whole.span)? } else { whole.clone() };
        self.part(vector, row, whole.span)
    }

    /// A matrix with a scalar on its diagonal, or another matrix in its corner.
    fn on_identity(&mut self, num: Num, given: &Expr, own: Num, span: Span) -> Result<Expr> {
        let cell = |index| match (index / num.rows, index % num.rows) {
            (column, row) if column < own.columns && row < own.rows => self.cell(given, own, column, row),
            (column, row) if column == row && !own.is_matrix() => Ok(given.clone()),
            (column, row) => Ok(Expr::integer(num.base, column == row, span)),
        };
        let cells = (0..num.scalars()).map(cell).collect::<Result<Vec<_>>>()?;
        self.assembled(num.into(), &cells, span)
    }
}
