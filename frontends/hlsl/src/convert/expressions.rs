//! Expressions, as values and as places.

use dixel_ir::{Result, Value, bail, op::Op};
use smallvec::SmallVec;

use super::{
    Converter,
    buffers::Uniform,
    place::{Home, Place, Step},
    types::{literal, numeric_type},
    values::Supply,
};
use crate::{
    arena::List,
    modifiers::Modifiers,
    operator::Binary,
    tree::{BitFields, Expr, ExprId, ExprKind, Unary},
    types::{Numeric, Scalar, Shape, Ty},
};

/// What an expression of type `void` gives.
pub const NOTHING: Value = Value::unowned(dixel_ir::Operand::Absent);

fn operation(op: Binary) -> Op {
    match op {
        Binary::Add => Op::Add,
        Binary::Sub => Op::Sub,
        Binary::Mul => Op::Mul,
        Binary::Div => Op::Div,
        Binary::Rem => Op::Rem,
        Binary::And | Binary::LogicalAnd => Op::And,
        Binary::Or | Binary::LogicalOr => Op::Or,
        Binary::Xor => Op::Xor,
        Binary::Shl => Op::Shl,
        Binary::Shr => Op::Shr,
        Binary::Equal => Op::Equal,
        Binary::NotEqual => Op::NotEqual,
        Binary::Less => Op::Less,
        Binary::LessEqual => Op::LessEqual,
        Binary::Greater => Op::Greater,
        Binary::GreaterEqual => Op::GreaterEqual,
    }
}

/// The operand that is evaluated first, in the kinds of expression that form chains of any length.
fn first_operand(kind: ExprKind) -> Option<ExprId> {
    use ExprKind::*;
    match kind {
        Binary(_, first, _) | Comma(first, _) | Conditional(first, ..) | Select(first, ..) => Some(first),
        Convert(first) | Unary(_, first) => Some(first),
        _ => None,
    }
}

impl Converter<'_> {
    pub(super) fn value(&mut self, id: ExprId) -> Result<Value> {
        if let Expr { kind: ExprKind::Constant(value), ty, .. } = self.program[id] {
            return Ok(literal(value, self.number(ty)?.scalar));
        }
        self.nested(|this| {
            let (outer, mut innermost) = (this.waiting.len(), id);
            while let Some(first) = first_operand(this.program[innermost].kind) {
                this.waiting.push(std::mem::replace(&mut innermost, first));
            }
            this.spend((this.waiting.len() - outer) as u32)?;
            let mut value = this.start(innermost)?;
            while this.waiting.len() > outer {
                let Some(next) = this.waiting.pop() else { break };
                value = this.go_on(next, value)?;
            }
            Ok(value)
        })
    }

    /// The value of an expression that is no link of a chain.
    fn start(&mut self, id: ExprId) -> Result<Value> {
        let Expr { kind, ty, span } = self.program[id];
        match kind {
            ExprKind::Constant(_) => self.value(id),
            ExprKind::String => bail!("a string has no value in a shader"),
            ExprKind::HeapEntry(index) => self.heap_entry(index),
            ExprKind::NewObject => self.blank(ty),
            ExprKind::Construct(parts) => self.construct(ty, parts, BitFields::Apart),
            ExprKind::ConstructWithBitFields(parts, bit_fields) => {
                if bit_fields != BitFields::Apart {
                    self.at(span);
                    self.warn_of_fault(
                        "this list takes bit fields for the integers that they lie in; assign them instead",
                    );
                }
                self.construct(ty, parts, bit_fields)
            }
            ExprKind::Assign(..) | ExprKind::Update { .. } => Ok(self.assignment(id)?.1),
            // A call takes twice the stack of other expressions, so it is one level more.
            ExprKind::Call(function, arguments) => self.nested(|this| this.call(function, arguments, span)),
            ExprKind::Intrinsic(action, list) => {
                self.nested(|this| this.intrinsic(action, &this.program[list], ty, span))
            }
            ExprKind::Method(method, list) => self.nested(|this| this.method(method, &this.program[list], ty, span)),
            _ => {
                let place = self.place(id)?;
                self.at(span);
                self.load(&place)
            }
        }
    }

    /// The value of a link of a chain, given that of its first operand.
    fn go_on(&mut self, id: ExprId, first: Value) -> Result<Value> {
        let Expr { kind, ty, span } = self.program[id];
        self.at(span);
        match kind {
            ExprKind::Convert(source) => self.convert(first, self.program[source].ty, ty),
            ExprKind::Unary(Unary::Negate, _) => self.negated(first, self.number(ty)?),
            ExprKind::Unary(Unary::Not, _) => self.b.not(first),
            ExprKind::Binary(op, _, right) => {
                let second = self.value(right)?;
                self.at(span);
                self.binary(op, first, second, self.number(self.program[right].ty)?)
            }
            ExprKind::Comma(_, second) => self.value(second),
            ExprKind::Select(condition, if_true, if_false) => {
                let (if_true, if_false) = (self.value(if_true)?, self.value(if_false)?);
                self.at(span);
                let is_single = self.number(self.program[condition].ty)?.count() == 1;
                let condition =
                    if is_single { self.convert(first, self.program[condition].ty, Ty::BOOL)? } else { first };
                self.b.select(condition, if_true, if_false)
            }
            ExprKind::Conditional(_, if_true, if_false) => self.conditional(first, [if_true, if_false], ty),
            _ => Ok(first),
        }
    }

    /// DXC subtracts a matrix from zero, so its zeros stay positive.
    fn negated(&mut self, value: Value, ty: Numeric) -> Result<Value> {
        if !ty.scalar.is_float() || !matches!(ty.shape, Shape::Matrix(..)) {
            return self.b.neg(value);
        }
        let zero = self.constant(0.0, ty)?;
        self.b.sub(zero, value)
    }

    fn binary(&mut self, op: Binary, left: Value, right: Value, ty: Numeric) -> Result<Value> {
        let right = if op.is_shift() { self.convert_numbers(right, ty, ty.of(Scalar::Uint))? } else { right };
        self.op(operation(op), &[left, right])
    }

    fn conditional(&mut self, condition: Value, sides: [ExprId; 2], ty: Ty) -> Result<Value> {
        let result = (!ty.is_void()).then(|| self.variable(ty)).transpose()?;
        for (marker, side) in [(Op::If, &[condition][..]), (Op::Else, &[])].into_iter().zip(sides) {
            self.op(marker.0, marker.1)?;
            let value = self.value(side)?;
            result.iter().try_for_each(|result| self.store(result, value))?;
        }
        self.b.end()?;
        result.map_or(Ok(NOTHING), |result| self.load(&result))
    }

    fn construct(&mut self, ty: Ty, parts: List<ExprId>, bit_fields: BitFields) -> Result<Value> {
        let parts = &self.program[parts];
        if let Ty::Numeric(whole) = ty
            && parts.iter().all(|&part| self.program[part].ty.numeric().is_some())
        {
            let mut values = SmallVec::<[Value; 16]>::new();
            for &part in parts {
                values.push(self.value(part)?);
            }
            return self.b.construct(numeric_type(whole), &values);
        }
        let mut values =
            parts.iter().map(|&part| Ok((self.value(part)?, self.program[part].ty))).collect::<Result<Vec<_>>>()?;
        values.reverse();
        self.take(&mut Supply { values, bit_fields }, ty)
    }

    /// An expression whose value is not used.
    pub(super) fn evaluate(&mut self, id: ExprId) -> Result<()> {
        match self.program[id].kind {
            ExprKind::Assign(target, source)
                if self.program[target].ty.is_aggregate() && self.program.shortened(target).is_none() =>
            {
                let (to, from) = (self.place(target)?, self.place(source)?);
                self.at(self.program[id].span);
                self.copy(&to, &from, self.is_precise(target))
            }
            _ => self.value(id).map(drop),
        }
    }

    /// Gives the target and the expression's value.
    fn assignment(&mut self, id: ExprId) -> Result<(Place, Value)> {
        let (ExprKind::Assign(target, source) | ExprKind::Update { target, value: source, .. }) = self.program[id].kind
        else {
            bail!("expected an assignment")
        };
        if let Some(whole) = self.program.shortened(target) {
            let place = self.place(whole)?;
            let value = self.value(source)?;
            let ty = self.program[target].ty;
            self.precisely(self.is_precise(whole), |this| this.store_at_start(place.clone(), value, ty))?;
            return Ok((place, value));
        }
        // As in DXC, the right side is evaluated first only for a scalar or vector.
        let target_type = self.program[target].ty;
        let is_matrix = matches!(target_type, Ty::Numeric(Numeric { shape: Shape::Matrix(..), .. }));
        let early = if is_matrix || target_type.is_aggregate() { Some(self.place(target)?) } else { None };
        let value = self.value(source)?;
        let place = early.map_or_else(|| self.place(target), Ok)?;
        self.at(self.program[id].span);
        let (new, result) = match self.program[id].kind {
            ExprKind::Update { op, gives_old, .. } => {
                let (old, ty) = (self.load(&place)?, self.program[source].ty);
                let widened = self.convert(old, place.ty, ty)?;
                let changed = self.binary(op, widened, value, self.number(ty)?)?;
                let new = self.convert(changed, ty, place.ty)?;
                (new, if gives_old { old } else { new })
            }
            _ => (value, value),
        };
        self.precisely(self.is_precise(target), |this| this.store(&place, new))?;
        // A bit field may hold less than it was given.
        let is_cut = matches!(place.home, Home::Part(_, Step::Bits(_))) && new == result;
        let result = if is_cut { self.load(&place)? } else { result };
        Ok((place, result))
    }

    /// Stores a value whose type the place's [starts with](crate::types::Types::starts_with).
    fn store_at_start(&mut self, place: Place, value: Value, ty: Ty) -> Result<()> {
        match ty {
            _ if self.types.same(place.ty, ty) => self.store(&place, value),
            Ty::Array(id) => (0..self.types.arrays[id].length.unwrap_or(0)).try_for_each(|index| {
                let element = self.part(place.clone(), Step::Index(index.into()), self.types.arrays[id].element)?;
                let part = self.b.extract(value, index)?;
                self.nested(|this| this.store(&element, part))
            }),
            Ty::Struct(id) => self.types.structs[id].fields.iter().try_for_each(|field| {
                let member = self.field(&place, field.member)?;
                let part = self.b.extract(value, field.member)?;
                self.nested(|this| this.store_at_start(member, part, field.ty))
            }),
            _ => self.part(place, Step::Corner, ty).and_then(|corner| self.store(&corner, value)),
        }
    }

    /// Whether an expression names something that was declared `precise`, or a part of it.
    pub(super) fn is_precise(&self, target: ExprId) -> bool {
        let program = self.program;
        std::iter::successors(Some(target), |&part| program.container(part)).any(|part| {
            let modifiers = match program[part].kind {
                ExprKind::Local(id) => program.locals[id].modifiers,
                ExprKind::Global(id) => program.globals[id].modifiers,
                ExprKind::Field(whole, position) if let Ty::Struct(id) = program[whole].ty => {
                    self.types.structs[id].fields[position as usize].modifiers
                }
                _ => Modifiers::empty(),
            };
            modifiers.contains(Modifiers::PRECISE)
        })
    }

    /// Writes a result of type `from` to an `out` argument.
    pub(super) fn give(&mut self, argument: ExprId, value: Value, from: Ty) -> Result<()> {
        let span = self.span;
        let place = self.place(argument)?;
        self.at(span);
        let value = self.convert(value, from, place.ty)?;
        self.precisely(self.is_precise(argument), |this| this.store(&place, value))
    }

    pub(super) fn place(&mut self, id: ExprId) -> Result<Place> {
        let Expr { kind, ty, span } = self.program[id];
        match kind {
            ExprKind::Local(local) if let Some(place) = &self.locals[local] => Ok(place.clone()),
            ExprKind::Local(local) => {
                self.at(span);
                bail!("`{}` has no value here", &self.symbols[self.program.locals[local].name])
            }
            ExprKind::Global(global) => self.global(global),
            ExprKind::Field(..)
            | ExprKind::Swizzle(..)
            | ExprKind::Index(..)
            | ExprKind::Texel { .. }
            | ExprKind::Contents(_) => self.nested(|this| this.inner_place(id)),
            ExprKind::Convert(whole) if self.program.container(id).is_some() => {
                let whole = self.nested(|this| this.place(whole))?;
                self.part(whole, Step::Corner, ty)
            }
            // An array of resources without a length passes for one of any length.
            ExprKind::Convert(array) if self.types.innermost(self.program[array].ty).1.is_none() => {
                let array = self.nested(|this| this.place(array))?;
                Ok(Place { ty, ..array })
            }
            ExprKind::Comma(first, second) if self.program.container(id).is_some() => {
                self.value(first)?;
                self.nested(|this| this.place(second))
            }
            ExprKind::Assign(..) | ExprKind::Update { gives_old: false, .. } if !ty.is_aggregate() => {
                Ok(self.nested(|this| this.assignment(id))?.0)
            }
            _ => Ok(Place::new(ty, Home::Value(self.value(id)?))),
        }
    }

    fn inner_place(&mut self, id: ExprId) -> Result<Place> {
        let Expr { kind, ty, span } = self.program[id];
        let (resource, coordinates, plane) = match kind {
            ExprKind::Field(whole, position) => {
                let whole = self.place(whole)?;
                self.at(span);
                return self.field(&whole, position);
            }
            ExprKind::Swizzle(source, components) => {
                let whole = self.place(source)?;
                self.at(span);
                return self.subscripted(source, whole, Step::Swizzle(components), ty);
            }
            ExprKind::Index(whole, index) if let Some(kind) = self.types.node_kind(self.program[whole].ty) => {
                self.at(span);
                return self.node_element(whole, kind, index, ty);
            }
            ExprKind::Index(source, index) if self.types.family(self.program[source].ty).is_none() => {
                // As in DXC, an array's index is evaluated before the array, and a vector's or matrix's after it.
                let is_array = matches!(self.program[source].ty, Ty::Array(_));
                let early = if is_array { Some(self.value(index)?) } else { None };
                let whole = self.place(source)?;
                let mut position = early.map_or_else(|| self.value(index), Ok)?;
                self.at(span);
                if position.as_u32().zip(self.types.length(whole.ty)).is_some_and(|(known, length)| known >= length) {
                    position = self.unchecked(position)?;
                }
                // An array that was passed to a parameter keeps the orientation of its own matrices.
                let ty = self.types.as_array(whole.ty).map_or(ty, |array| array.element);
                return self.subscripted(source, whole, Step::Index(position), ty);
            }
            ExprKind::Index(resource, index) => (resource, index, None),
            ExprKind::Texel { texture, plane, coordinates } => (texture, coordinates, Some(plane)),
            ExprKind::Contents(buffer) => {
                let rules = self.rules_of_view(buffer)?;
                let buffer = self.handle(buffer)?;
                self.at(span);
                return self.uniform(ty, Uniform { buffer, offset: 0, rows: None, rules });
            }
            _ => return self.place(id),
        };
        let (handle, plane) = (self.handle(resource)?, plane.map(|plane| self.value(plane)).transpose()?);
        let coordinates = self.value(coordinates)?;
        self.at(span);
        self.resource_element(handle, self.program[resource].ty, coordinates, plane)
    }

    fn subscripted(&mut self, source: ExprId, whole: Place, step: Step, ty: Ty) -> Result<Place> {
        if whole.ty.is_matrix() { self.part_of_matrix(source, whole, step, ty) } else { self.part(whole, step, ty) }
    }

    /// Evaluates the arguments of an intrinsic or method, the last one first as in DXC.
    pub(super) fn values(&mut self, arguments: &[ExprId]) -> Result<Operands> {
        let (mut operands, span) = (Operands { values: [NOTHING; 8], count: arguments.len() }, self.span);
        for (value, &argument) in operands.values.iter_mut().zip(arguments).rev() {
            *value = self.value(argument)?;
        }
        self.at(span);
        Ok(operands)
    }
}

pub struct Operands {
    values: [Value; 8],
    count: usize,
}

impl std::ops::Deref for Operands {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.values[..self.count]
    }
}
