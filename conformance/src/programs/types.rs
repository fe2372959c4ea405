use std::fmt;

use fastrand::Rng;

use super::Generator;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Bool,
    I32,
    U32,
    F32,
}

pub const NUMBERS: [Kind; 3] = [Kind::I32, Kind::U32, Kind::F32];

#[derive(Clone, PartialEq)]
pub enum Ty {
    /// A scalar if the length is one.
    Vector(Kind, u32),
    /// Columns, then rows.
    Matrix(u32, u32),
    Array(Box<Ty>, u32),
    Struct(usize),
}

impl Ty {
    pub const fn scalar(kind: Kind) -> Self {
        Self::Vector(kind, 1)
    }

    pub fn elements(&self) -> Option<(Ty, u32)> {
        match *self {
            Self::Vector(_, 1) | Self::Struct(_) => None,
            Self::Vector(kind, length) => Some((Self::scalar(kind), length)),
            Self::Matrix(columns, rows) => Some((Self::Vector(Kind::F32, rows), columns)),
            Self::Array(ref element, length) => Some(((**element).clone(), length)),
        }
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Vector(kind, 1) => f.write_str(["bool", "i32", "u32", "f32"][kind as usize]),
            Self::Vector(kind, length) => write!(f, "vec{length}<{}>", Self::scalar(kind)),
            Self::Matrix(columns, rows) => write!(f, "mat{columns}x{rows}<f32>"),
            Self::Array(ref element, length) => write!(f, "array<{element}, {length}>"),
            Self::Struct(index) => write!(f, "S{index}"),
        }
    }
}

/// Often a value at which something wraps, is clamped or is undefined in DXIL.
pub fn interesting_word(rng: &mut Rng) -> u32 {
    match rng.u32(..4) {
        0 => rng.choice([0, 1, 31, 32, 33, u32::MAX, 1 << 31, (1 << 31) - 1]).unwrap(),
        1 => rng.u32(..),
        _ => rng.i32(-3..12) as u32,
    }
}

impl Generator {
    fn numeric_type(&mut self) -> Ty {
        if self.one_in(5) {
            return Ty::Matrix(self.rng.u32(2..=4), self.rng.u32(2..=4));
        }
        Ty::Vector(self.choose(&NUMBERS), self.choose(&[1, 1, 1, 2, 3, 4]))
    }

    /// A type that a storage buffer can hold.
    pub(super) fn any_type(&mut self) -> Ty {
        let small_structs = self.structs.len().min(2);
        let element = if small_structs > 0 && self.one_in(5) {
            Ty::Struct(self.rng.usize(..small_structs))
        } else {
            self.numeric_type()
        };
        match self.rng.u32(..12) {
            0..3 if self.scalars(&element) <= 16 => Ty::Array(element.into(), self.rng.u32(1..=6)),
            3 if self.scalars(&element) <= 4 => {
                Ty::Array(Ty::Array(element.into(), self.rng.u32(2..=3)).into(), self.rng.u32(2..=3))
            }
            _ => element,
        }
    }

    pub(super) fn local_type(&mut self) -> Ty {
        if self.one_in(8) { Ty::Vector(Kind::Bool, self.rng.u32(1..=4)) } else { self.any_type() }
    }

    /// In a uniform buffer, an array's stride is a multiple of 16.
    pub(super) fn uniform_type(&mut self) -> Ty {
        match self.numeric_type() {
            wide @ (Ty::Vector(_, 3..) | Ty::Matrix(_, 3..)) if self.one_in(2) => {
                Ty::Array(wide.into(), self.rng.u32(1..=5))
            }
            other => other,
        }
    }

    pub(super) fn scalars(&self, ty: &Ty) -> u32 {
        match (ty, ty.elements()) {
            (&Ty::Struct(index), _) => self.structs[index].iter().map(|member| self.scalars(member)).sum(),
            (_, elements) => elements.map_or(1, |(element, length)| length * self.scalars(&element)),
        }
    }

    pub(super) fn declare_struct(&mut self, member: fn(&mut Self) -> Ty) -> Ty {
        let most = if self.structs.len() < 2 { 3 } else { 7 };
        let members: Vec<_> = (0..self.rng.u32(2..=most)).map(|_| member(self)).collect();
        let declare = |(index, ty)| format!("{}m{index}: {ty}", if self.one_in(8) { "@align(32) " } else { "" });
        let fields: Vec<_> = members.iter().enumerate().map(declare).collect();
        self.line(format!("struct S{} {{ {} }}", self.structs.len(), fields.join(", ")));
        self.structs.push(members);
        Ty::Struct(self.structs.len() - 1)
    }
}
