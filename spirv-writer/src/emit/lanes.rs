//! Putting vectors together from the scalars of the legal program.
//!
//! In order of preference, a vector is a constant, a result as it stands, a shuffle of two, or a construction.

use arrayvec::ArrayVec;
use dixel_ir::{Literal, Numeric, Scalar};
use dixel_legalise::Value;
use spirv::Op;

use super::{Emitter, Step};
use crate::{
    builder::{Shaped, Val, Word},
    fold::literal,
};

/// One scalar of a result. It may be of any type with the right width, since a bitcast is made only where it is needed.
#[derive(Clone, Copy, PartialEq)]
pub struct Lane {
    pub whole: Val,
    /// A matrix counts column by column.
    pub index: u32,
}

/// What one component of a vector is to be.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Lane(Lane),
    Constant(Literal),
    /// Nothing depends on it.
    Any,
}

pub type Parts = ArrayVec<Part, 4>;

impl Part {
    fn lane(self) -> Option<Lane> {
        if let Self::Lane(lane) = self { Some(lane) } else { None }
    }
}

/// The result that has all these parts just where they are, and no others.
pub fn whole_of(parts: &[Part]) -> Option<Val> {
    let whole = parts.iter().find_map(|part| part.lane())?.whole;
    let is_in_place = |(index, &part): (u32, &Part)| part == Part::Any || part == Part::Lane(Lane { whole, index });
    (whole.ty.scalars() as usize == parts.len() && (0..).zip(parts).all(is_in_place)).then_some(whole)
}

/// Whether a vector of these takes no instruction.
pub fn is_at_hand(parts: &[Part]) -> bool {
    whole_of(parts).is_some() || parts.iter().all(|part| part.lane().is_none())
}

impl Emitter<'_, '_> {
    pub(super) fn set_lane(&mut self, value: Value, whole: Val, index: u32) {
        let Some(number) = value.number() else { unreachable!("a result is computed") };
        self.lanes[number] = Some(Lane { whole, index });
    }

    /// Makes the first scalars of `whole` the results of an operation.
    pub(super) fn define(&mut self, step: &Step, whole: Val) {
        self.define_from(step, 0, whole);
    }

    pub(super) fn define_from(&mut self, step: &Step, first: u32, whole: Val) {
        for index in 0..whole.ty.scalars().min(step.ty.scalars() - first) {
            self.set_lane(step.result(first + index), whole, index);
        }
    }

    pub(super) fn part(&self, value: Value, scalar: Scalar) -> Part {
        let value = self.plan.resolve(self.program, value);
        match value.number() {
            Some(number) => self.lanes[number].map_or(Part::Any, Part::Lane),
            None if self.is_unset(value) => Part::Any,
            None => literal(self.program, value, scalar).map_or(Part::Any, Part::Constant),
        }
    }

    pub(super) fn is_unset(&self, value: Value) -> bool {
        matches!(self.program.data(self.plan.resolve(self.program, value)), dixel_legalise::ValueData::Unset(_))
    }

    pub(super) fn parts(&self, values: &[Value], scalar: Scalar) -> Parts {
        values.iter().map(|&value| self.part(value, scalar)).collect()
    }

    /// An operand that is a scalar, or a vector of up to four.
    pub(super) fn operand(&mut self, step: &Step, index: usize) -> Val {
        self.gather(self.program.scalars_of(step.operands[index]), step.type_of(index).scalar)
    }

    pub(super) fn optional(&mut self, step: &Step, index: usize) -> Option<Val> {
        step.has(index).then(|| self.operand(step, index))
    }

    /// An integer with whichever sign it is at hand in.
    pub(super) fn index(&mut self, value: Value) -> Val {
        let is_signed = self.part(value, Scalar::U32).lane().is_some_and(|lane| lane.whole.ty.scalar == Scalar::I32);
        self.gather(&[value], if is_signed { Scalar::I32 } else { Scalar::U32 })
    }

    pub(super) fn gather(&mut self, values: &[Value], scalar: Scalar) -> Val {
        let parts = self.parts(values, scalar);
        self.assemble(&parts, scalar)
    }

    /// A matrix that SPIR-V has a type for.
    pub(super) fn gather_matrix(&mut self, values: &[Value], ty: Numeric) -> Val {
        let parts: ArrayVec<Part, 16> = values.iter().map(|&value| self.part(value, ty.scalar)).collect();
        if let Some(whole) = whole_of(&parts).filter(|whole| whole.ty == ty) {
            return whole;
        }
        if let Some(whole) = transposed_whole_of(&parts, ty) {
            return self.b.compute(Op::Transpose, ty, &[whole]);
        }
        let columns: ArrayVec<Val, 4> = parts.chunks(ty.rows.into()).map(|it| self.assemble(it, ty.scalar)).collect();
        if parts.iter().any(|part| part.lane().is_some()) {
            return self.b.construct(ty, &columns);
        }
        let type_id = self.b.ty(ty);
        Val { id: self.b.composite_constant(type_id, &Vec::from_iter(columns.iter().map(|it| it.id))), ty }
    }

    /// The matrix whose transpose some scalars are.
    pub(super) fn transposed_matrix(&self, values: &[Value], ty: Numeric) -> Option<Val> {
        let parts: ArrayVec<Part, 16> = values.iter().map(|&value| self.part(value, ty.scalar)).collect();
        transposed_whole_of(&parts, ty)
    }

    pub(super) fn assemble(&mut self, parts: &[Part], scalar: Scalar) -> Val {
        let mut lanes = parts.iter().filter_map(|part| part.lane());
        let Some(first) = lanes.next() else { return self.constant_vector(parts, scalar) };
        let found = first.whole.ty.scalar;
        if found != scalar && lanes.all(|lane| lane.whole.ty.scalar == found) && !self.b.is_relaxed(scalar) {
            let retyped = |&part: &Part| match part {
                Part::Constant(constant) => Part::Constant(Literal::from_bits(found, constant.bits())),
                other => other,
            };
            let assembled = self.assemble(&Parts::from_iter(parts.iter().map(retyped)), found);
            return self.reinterpret(assembled, scalar);
        }
        if let [Part::Lane(lane)] = *parts {
            let component = self.component(lane);
            return self.reinterpret(component, scalar);
        }
        let parts: Parts = parts.iter().map(|&part| self.within_vector(part, parts, scalar)).collect();
        whole_of(&parts).or_else(|| self.shuffle(&parts, scalar)).unwrap_or_else(|| self.construction(&parts, scalar))
    }

    fn reinterpret(&mut self, x: Val, scalar: Scalar) -> Val {
        if x.ty.scalar.is_float() == scalar.is_float() {
            self.b.convert(x, scalar)
        } else {
            self.b.bitcast(x, x.shape_of(scalar))
        }
    }

    fn component(&mut self, Lane { whole, index }: Lane) -> Val {
        if !whole.ty.is_matrix() {
            return self.b.extract(whole, index);
        }
        let path = words![whole, index / whole.length(), index % whole.length()];
        self.b.compute(Op::CompositeExtract, whole.ty.single(), &path)
    }

    /// The same part, as a lane of a scalar or vector of the right type.
    fn within_vector(&mut self, part: Part, all: &[Part], scalar: Scalar) -> Part {
        let Part::Lane(mut lane) = part else { return part };
        if lane.whole.ty.is_matrix() {
            let rows = lane.whole.length();
            let is_neighbour = |other: &Lane| other.whole == lane.whole && other.index / rows == lane.index / rows;
            lane = match all.iter().filter_map(|other| other.lane()).filter(is_neighbour).count() {
                1 => Lane { whole: self.component(lane), index: 0 },
                _ => Lane { whole: self.b.extract(lane.whole, lane.index / rows), index: lane.index % rows },
            };
        }
        Part::Lane(Lane { whole: self.reinterpret(lane.whole, scalar), ..lane })
    }

    /// A part that nothing depends on repeats another, so that it is harmless even as a divisor.
    fn constant_vector(&mut self, parts: &[Part], scalar: Scalar) -> Val {
        let stated = |part: &Part| if let Part::Constant(constant) = *part { Some(constant) } else { None };
        let filler = parts.iter().find_map(stated).unwrap_or(Literal::from_bits(scalar, 0));
        let ids: ArrayVec<_, 4> = parts.iter().map(|part| self.b.constant(stated(part).unwrap_or(filler)).id).collect();
        let ty = scalar.times(ids.len() as u32);
        let type_id = self.b.ty(ty);
        Val { id: if let [only] = ids[..] { only } else { self.b.composite_constant(type_id, &ids) }, ty }
    }

    /// The constants count as one of the two vectors.
    fn shuffle(&mut self, parts: &[Part], scalar: Scalar) -> Option<Val> {
        let mut sources = ArrayVec::<Val, 4>::new();
        for Lane { whole, .. } in parts.iter().filter_map(|part| part.lane()) {
            sources.extend((!sources.contains(&whole)).then_some(whole));
        }
        let has_constants = parts.iter().any(|part| matches!(part, Part::Constant(_)));
        if sources.len() + usize::from(has_constants) > 2 || sources.iter().any(|source| source.length() == 1) {
            return None;
        }
        let first = sources[0];
        let second = if has_constants { self.constant_vector(parts, scalar) } else { sources[sources.len() - 1] };
        let mut operands = ArrayVec::<u32, 6>::from_iter([first.word(), second.word()]);
        operands.extend((0..).zip(parts).map(|(position, part)| match *part {
            Part::Lane(lane) if lane.whole == first => lane.index,
            Part::Lane(lane) => first.length() + lane.index,
            Part::Constant(_) => first.length() + position,
            Part::Any => 0,
        }));
        Some(self.b.compute(Op::VectorShuffle, scalar.times(parts.len() as u32), &operands))
    }

    fn construction(&mut self, parts: &[Part], scalar: Scalar) -> Val {
        let share_vector = |one: &Part, next: &Part| match (one.lane(), next.lane()) {
            (Some(one), Some(next)) => one.whole == next.whole && one.whole.length() > 1,
            _ => false,
        };
        let pieces: ArrayVec<Val, 4> = parts.chunk_by(share_vector).map(|run| self.assemble(run, scalar)).collect();
        self.b.construct(scalar.times(parts.len() as u32), &pieces)
    }
}

fn transposed_whole_of(parts: &[Part], ty: Numeric) -> Option<Val> {
    let (rows, columns) = (usize::from(ty.rows), usize::from(ty.columns));
    let by_rows: ArrayVec<Part, 16> =
        (0..parts.len()).map(|index| parts[index % columns * rows + index / columns]).collect();
    whole_of(&by_rows).filter(|whole| whole.ty == Numeric { rows: ty.columns.into(), columns: ty.rows as u8, ..ty })
}
