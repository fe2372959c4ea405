//! Which types convert to which, how well, and the nodes that say so.

use super::{Checker, evaluate};
use crate::{
    Version,
    constant::Constant,
    report::{Result, Warning, fail, require},
    token::Span,
    tree::{BitFields, ExprId, ExprKind},
    types::{Numeric, ObjectKind, Scalar, Shape, Ty},
};

/// How much a conversion changes. Sums of them compare overloads as DXC does: the gravest kind of change counts first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost(u64);

impl Cost {
    pub const MOST: Self = Self(u64::MAX);
    const SPLAT: Self = Self(1);
    const RENAMING: Self = Self(1 << 4);
    const PROMOTION: Self = Self(1 << 8);
    const TARGET_SIGN: Self = Self(1 << 16);
    const SOURCE_SIGN: Self = Self(1 << 24);
    const TARGET_KIND: Self = Self(1 << 32);
    const SOURCE_KIND: Self = Self(1 << 40);
    const TRUNCATION: Self = Self(1 << 48);

    pub fn plus(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }

    fn between(from: Numeric, to: Numeric) -> Self {
        let common = from.scalar.combined(to.scalar);
        let step = |scalar: Scalar, sign, kind| match scalar {
            _ if scalar == common => Self::default(),
            _ if scalar.is_float() != common.is_float() || scalar == Scalar::Bool => kind,
            _ if scalar.is_literal() => {
                if common.is_minimum_precision() {
                    kind
                } else {
                    Self::default()
                }
            }
            _ if scalar.is_integer() && scalar.bits() == common.bits() && !scalar.is_minimum_precision() => sign,
            Scalar::WideHalf if common == Scalar::Float && kind == Self::SOURCE_KIND => Self::RENAMING,
            _ if kind == Self::SOURCE_KIND => Self::PROMOTION,
            _ => kind,
        };
        let shape = match from.count().cmp(&to.count()) {
            std::cmp::Ordering::Less => Self::SPLAT,
            std::cmp::Ordering::Equal => Self::default(),
            std::cmp::Ordering::Greater => Self::TRUNCATION,
        };
        let source = step(from.scalar, Self::SOURCE_SIGN, Self::SOURCE_KIND);
        shape.plus(source).plus(step(to.scalar, Self::TARGET_SIGN, Self::TARGET_KIND))
    }
}

impl Checker<'_> {
    /// `None` if there is no implicit conversion.
    #[inline]
    pub(super) fn cost(&self, from: Ty, to: Ty) -> Option<Cost> {
        match (from, to) {
            (Ty::Numeric(from), Ty::Numeric(to)) if from == to => Some(Cost::default()),
            (Ty::Numeric(from), Ty::Numeric(to)) => from.shape.converts_to(to.shape).then(|| Cost::between(from, to)),
            _ => self.cost_beyond_numbers(from, to),
        }
    }

    fn cost_beyond_numbers(&self, from: Ty, to: Ty) -> Option<Cost> {
        let types = &self.program.types;
        let free_if = |holds: bool| holds.then(Cost::default);
        match (from, to) {
            _ if types.same(from, to) => free_if(!from.is_void()),
            (Ty::Enum(id), Ty::Numeric(_)) if !types.enums[id].is_scoped => {
                Some(self.cost(Ty::scalar(types.enums[id].underlying), to)?.plus(Cost::PROMOTION))
            }
            (Ty::Struct(derived), Ty::Struct(base)) if let Some(path) = types.path_to_base(derived, base) => {
                Some(Cost(Cost::TRUNCATION.0 * path.len() as u64))
            }
            (Ty::Array(from), Ty::Array(to)) if types.arrays[to].length.is_none() => {
                free_if(types.same(types.arrays[from].element, types.arrays[to].element))
            }
            (Ty::Array(from), Ty::Array(to)) if types.arrays[from].length.is_none() => {
                types.same(types.arrays[from].element, types.arrays[to].element).then_some(Cost::PROMOTION)
            }
            (Ty::Object(id), _) => match (types.objects[id].kind, types.family(to)) {
                (ObjectKind::HeapEntry { is_sampler }, Some(family)) => {
                    free_if(is_sampler == (family.kind == dixel_spec::resource::ResourceKind::Sampler))
                }
                (ObjectKind::Resource(family), None) if family.is_view_of_constants() => {
                    Some(self.cost(types.objects[id].element, to)?.plus(Cost::PROMOTION))
                }
                _ => None,
            },
            _ if !from.is_aggregate() || !to.is_aggregate() => None,
            // Before 2021, structs are the same if their members are. Arrays and anonymous structs still are.
            (_, Ty::Struct(id)) if types.structs[id].is_anonymous => {
                self.have_same_leaves(from, to).then_some(Cost::PROMOTION)
            }
            (Ty::Struct(_), _) | (_, Ty::Struct(_)) if self.is_at_least(Version::V2021) => None,
            _ => self.have_same_leaves(from, to).then_some(Cost::PROMOTION),
        }
    }

    /// Whether there is an implicit conversion.
    #[inline]
    pub(super) fn converts(&self, from: Ty, to: Ty) -> bool {
        match (from, to) {
            (Ty::Numeric(from), Ty::Numeric(to)) => from.shape.converts_to(to.shape),
            _ => self.cost_beyond_numbers(from, to).is_some(),
        }
    }

    fn have_same_leaves(&self, a: Ty, b: Ty) -> bool {
        // Twice what a constant buffer holds.
        const MOST: u32 = 1 << 15;
        let types = &self.program.types;
        let (first, second) = (types.census(a), types.census(b));
        if first.leaves != second.leaves
            || first.has_objects
            || second.has_objects
            || first.leaves + first.parts + second.parts > MOST
        {
            return false;
        }
        let [first, second] = [a, b].map(|ty| {
            let mut scalars = Vec::new();
            self.collect_scalars(ty, &mut scalars);
            scalars
        });
        first == second
    }

    pub(super) fn collect_scalars(&self, ty: Ty, scalars: &mut Vec<Scalar>) {
        let types = &self.program.types;
        match ty {
            Ty::Array(id) => (0..types.arrays[id].length.unwrap_or(0))
                .for_each(|_| self.collect_scalars(types.arrays[id].element, scalars)),
            Ty::Struct(id) => types.structs[id].fields.iter().for_each(|field| self.collect_scalars(field.ty, scalars)),
            _ => {
                scalars.extend(types.arithmetic(ty).into_iter().flat_map(|it| (0..it.count()).map(move |_| it.scalar)))
            }
        }
    }

    #[inline]
    pub fn coerce(&mut self, value: ExprId, to: impl Into<Ty>) -> Result<ExprId> {
        let (from, to) = (self.ty(value), to.into());
        if matches!((from, to), (Ty::Numeric(from), Ty::Numeric(to)) if from == to) {
            return Ok(value);
        }
        self.check_implicit(from, to, self.span(value))?;
        Ok(self.converted(value, to))
    }

    pub(super) fn check_implicit(&mut self, from: Ty, to: Ty, span: Span) -> Result<()> {
        if !self.converts(from, to) {
            let advice = if self.can_cast(from, to) { " without a cast" } else { "" };
            fail!(span, "{} does not convert to {}{advice}", self.quoted(from), self.quoted(to));
        }
        if let (Ty::Numeric(from), Ty::Numeric(to)) = (from, to)
            && to.count() < from.count()
        {
            self.warn(Warning::Conversion, span, format_args!("implicit truncation of `{from}` to `{to}`"));
        }
        Ok(())
    }

    fn can_cast(&self, from: Ty, to: Ty) -> bool {
        let types = &self.program.types;
        let (source, target) = (types.census(from), types.census(to));
        match (types.arithmetic(from), types.arithmetic(to)) {
            _ if to.is_void() || self.converts(from, to) => true,
            (Some(from), Some(to)) => from.shape.converts_to(to.shape),
            _ if from.is_void() || self.check_complete(to, Span::default()).is_err() => false,
            (Some(from), _) if from.count() == 1 => to.is_aggregate(),
            _ => !source.has_objects && !target.has_objects && source.leaves >= target.leaves,
        }
    }

    pub fn cast(&mut self, value: ExprId, to: Ty, span: Span) -> Result<ExprId> {
        let value = if matches!(to, Ty::Object(_)) { value } else { self.contents(value) };
        let from = self.ty(value);
        if !self.can_cast(from, to) {
            fail!(span, "{} cannot be cast to {}", self.quoted(from), self.quoted(to));
        }
        let converted = self.converted(value, to);
        // A cast may change no more than how a matrix is stored, or how the type is spelled.
        Ok(match (self.ty(converted), to) {
            (Ty::Numeric(old), Ty::Numeric(new)) if old.orientation != new.orientation => {
                self.add(ExprKind::Convert(converted), to, span)
            }
            (_, Ty::Numeric(new)) if new.scalar.bits() == 16 => {
                self.respelled(converted, converted != value, new, span)
            }
            _ => converted,
        })
    }

    /// The struct in a `ConstantBuffer`; any other value as it is.
    pub(super) fn contents(&mut self, value: ExprId) -> ExprId {
        match self.program.types.as_object(self.ty(value)) {
            Some(object) if object.family().is_some_and(|family| family.is_view_of_constants()) => {
                self.add(ExprKind::Contents(value), object.element, self.span(value))
            }
            _ => value,
        }
    }

    /// A conversion that is known to be allowed.
    pub(super) fn converted(&mut self, value: ExprId, to: Ty) -> ExprId {
        let (from, span, types) = (self.ty(value), self.span(value), &self.program.types);
        match (from, to) {
            _ if types.same(from, to) => value,
            (Ty::Numeric(from), Ty::Numeric(to)) if from.scalar.is_literal() && from.scalar != to.scalar => {
                let value = self.convert_node(value, from.of(to.scalar).into());
                if self.folded(value).is_none() {
                    self.settle(value);
                }
                self.converted(value, to.into())
            }
            (Ty::Numeric(from), _) if from.scalar.is_literal() && to.is_aggregate() => {
                let value = self.for_leaves(value);
                self.convert_node(value, to)
            }
            (Ty::Struct(derived), Ty::Struct(base)) if let Some(path) = types.path_to_base(derived, base) => {
                path.into_iter().fold(value, |value, position| self.field(value, position, span))
            }
            (Ty::Enum(id), Ty::Numeric(number))
                if types.enums[id].is_stored_unsigned && (number.scalar.is_float() || number.scalar.bits() == 64) =>
            {
                let stored = self.convert_node(value, Ty::UINT);
                self.convert_node(stored, to)
            }
            (Ty::Object(_), Ty::Struct(_)) => {
                let contents = self.contents(value);
                self.converted(contents, to)
            }
            (Ty::Array(_), Ty::Array(id)) if types.arrays[id].length.is_none() => value,
            _ => self.convert_node(value, to),
        }
    }

    fn convert_node(&mut self, value: ExprId, to: Ty) -> ExprId {
        let (types, span) = (&self.program.types, self.span(value));
        match (self.folded(value), types.arithmetic(self.ty(value)), types.arithmetic(to)) {
            (Some(constant), Some(from), Some(Numeric { scalar, shape: Shape::Scalar, .. })) => {
                self.constant(constant.converted(from.scalar, scalar), to, span)
            }
            _ => self.add(ExprKind::Convert(value), to, span),
        }
    }

    /// A literal that fills leaves of several types. A constant keeps its 64 bits, which lowering folds away.
    fn for_leaves(&mut self, value: ExprId) -> ExprId {
        let Some(from) = self.ty(value).numeric().filter(|from| from.scalar.is_literal()) else { return value };
        let scalar = match self.immediate(value, 0) {
            Some(Constant::Integer(known)) if i32::try_from(known).is_err() => Scalar::Int64,
            Some(Constant::Float(known)) if Scalar::Float.rounded(known) != known => Scalar::Double,
            _ => from.scalar.concrete(),
        };
        self.converted(value, from.of(scalar).into())
    }

    /// A scalar `bool` for `if` and its like.
    pub fn condition(&mut self, value: ExprId) -> Result<ExprId> {
        let ty = self.ty(value);
        let is_single = self.program.types.arithmetic(ty).is_some_and(|numeric| numeric.count() == 1);
        require!(is_single, self.span(value), "a condition must be one number or `bool`, not {}", self.quoted(ty));
        self.coerce(value, Ty::BOOL)
    }

    /// `T(a, b)` and `{a, b}`, which take the scalars of their parts in order.
    pub fn construct(&mut self, ty: Ty, parts: &mut [ExprId], span: Span) -> Result<ExprId> {
        let (wanted, mut given) = (self.program.types.census(ty), 0u64);
        for part in parts.iter_mut() {
            *part = if wanted.has_objects { *part } else { self.contents(*part) };
            let (from, census) = (self.ty(*part), self.program.types.census(self.ty(*part)));
            let fits = !from.is_void() && (wanted.has_objects || !census.has_objects);
            require!(fits, self.span(*part), "{} cannot be a part of {}", self.quoted(from), self.quoted(ty));
            if let (Ty::Numeric(from), Ty::Numeric(whole)) = (from, self.program.types.innermost(ty).0) {
                *part = self.converted(*part, from.of(whole.scalar).into());
            } else if from.numeric().is_some_and(|from| from.scalar.is_literal()) {
                let leaf =
                    u32::try_from(given).ok().and_then(|given| evaluate::scalar_at(&self.program.types, ty, given));
                *part = match leaf.filter(|_| census.leaves == 1) {
                    Some(scalar) => self.converted(*part, Ty::scalar(scalar)),
                    None => self.for_leaves(*part),
                };
            }
            given += u64::from(census.leaves);
        }
        require!(
            given == wanted.leaves.into(),
            span,
            "{} has {} elements, but {given} are given",
            self.quoted(ty),
            wanted.leaves
        );
        match *parts {
            [only] if !ty.is_aggregate() && given == 1 && !self.ty(only).is_aggregate() => self.cast(only, ty, span),
            _ => {
                let has_bit_fields = |&part: &ExprId| self.program.types.census(self.ty(part)).has_bit_fields;
                let kind = if wanted.has_bit_fields || parts.iter().any(has_bit_fields) {
                    ExprKind::ConstructWithBitFields(self.list(parts), BitFields::EachAsStorage)
                } else {
                    ExprKind::Construct(self.list(parts))
                };
                Ok(self.add(kind, ty, span))
            }
        }
    }

    /// `T(...)`.
    pub fn call_type(&mut self, ty: Ty, arguments: &mut [ExprId], span: Span) -> Result<ExprId> {
        match (ty, &*arguments) {
            (Ty::Enum(_), &[only]) => self.cast(only, ty, span),
            (Ty::Object(_), []) if self.program.types.census(ty).is_constructed() => {
                Ok(self.add(ExprKind::NewObject, ty, span))
            }
            (Ty::Struct(_) | Ty::Object(_), &[only]) if self.program.types.same(ty, self.ty(only)) => Ok(only),
            (Ty::Numeric(_), _) | (Ty::Struct(_), [_]) => self.construct(ty, arguments, span),
            _ => fail!(span, "only scalars, vectors and matrices have constructors, and {} is none", self.quoted(ty)),
        }
    }
}
