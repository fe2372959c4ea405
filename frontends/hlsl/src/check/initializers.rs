//! The first values of variables, and lists in braces.

use super::{Checker, Declarator};
use crate::{
    modifiers::Modifiers,
    report::Result,
    token::Span,
    tree::{BitFields, ExprId, ExprKind},
    types::{Shape, Ty},
};

pub enum Initializer {
    Value(ExprId),
    List(Vec<ListItem>, Span),
}

/// A brace or a value. Inner braces mean nothing, except to bit fields.
#[derive(Clone, Copy, PartialEq)]
pub enum ListItem {
    Open,
    Value(ExprId),
    Close,
}

impl ListItem {
    pub fn value(&self) -> Option<ExprId> {
        if let Self::Value(value) = *self { Some(value) } else { None }
    }
}

impl Checker<'_> {
    /// Gives the value, and completes the declarator's type if its length was left out.
    pub fn initial_value(&mut self, declarator: &mut Declarator, initializer: Initializer) -> Result<ExprId> {
        let open = self.program.types.as_array(declarator.ty).filter(|array| array.length.is_none());
        let (items, span) = match initializer {
            Initializer::List(items, span) => (items, span),
            Initializer::Value(value) => {
                let value = self.coerce(value, declarator.ty)?;
                if open.is_some() {
                    declarator.ty = self.ty(value);
                }
                return Ok(value);
            }
        };
        let mut parts: Vec<_> = items.iter().filter_map(ListItem::value).collect();
        if let Some(array) = open {
            let leaves = |ty| u64::from(self.program.types.census(ty).leaves);
            let given = parts.iter().map(|&part| leaves(self.ty(part))).sum::<u64>();
            let length = u32::try_from(given.div_ceil(leaves(array.element).max(1)).max(1)).unwrap_or(u32::MAX);
            declarator.ty = self.program.types.array(array.element, Some(length)).map_err(|error| error.at(span))?;
        }
        self.check_complete(declarator.ty, span)?;
        let list = self.construct(declarator.ty, &mut parts, span)?;
        if let ExprKind::ConstructWithBitFields(parts, _) = self.program[list].kind {
            self.program.exprs[list].kind =
                ExprKind::ConstructWithBitFields(parts, self.bit_fields(declarator, &items));
        }
        Ok(list)
    }

    /// DXC sets bit fields one by one only in a list that C would accept, and that is not folded to a constant.
    fn bit_fields(&self, declarator: &Declarator, items: &[ListItem]) -> BitFields {
        // An enumerator stops the folding. After a cast to an enum DXC may fold, but loses members, which is not followed.
        let is_enum = |value: ExprId| matches!(self.ty(value), Ty::Enum(_));
        let is_folded = declarator.modifiers.intersects(Modifiers::CONST | Modifiers::STATIC)
            && items
                .iter()
                .filter_map(ListItem::value)
                .all(|value| self.immediate(value, 0).is_some() && !is_enum(value));
        match self.mirrors(declarator.ty, items) {
            _ if is_folded => BitFields::AsStorage,
            Some(_) => BitFields::Apart,
            None => BitFields::EachAsStorage,
        }
    }

    /// The items after those for a `ty`, if it has one value of its type or one list with an item for each part.
    fn mirrors<'i>(&self, ty: Ty, items: &'i [ListItem]) -> Option<&'i [ListItem]> {
        let types = &self.program.types;
        let rest = match (items.split_first()?, ty) {
            ((&ListItem::Value(value), rest), _) => {
                let is_scalar = |ty| types.arithmetic(ty).is_some_and(|it| it.shape == Shape::Scalar);
                let fits = types.same(self.ty(value), ty) || (is_scalar(self.ty(value)) && is_scalar(ty));
                return fits.then_some(rest);
            }
            ((ListItem::Open, rest), Ty::Struct(id)) if types.structs[id].bases.is_empty() => {
                types.structs[id].fields.iter().try_fold(rest, |rest, field| self.mirrors(field.ty, rest))?
            }
            ((ListItem::Open, rest), Ty::Array(id)) => {
                let array = types.arrays[id];
                (0..array.length?).try_fold(rest, |rest, _| self.mirrors(array.element, rest))?
            }
            _ => return None,
        };
        rest.strip_prefix(&[ListItem::Close])
    }
}
