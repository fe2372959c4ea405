//! What a debugger shows of a module, beyond its spans: the source's functions, blocks, variables and types.
//!
//! None of it is code, and nothing that makes code reads it. So a shader is the same with and without it.

use std::sync::Arc;

use crate::{Contents, InstId, Operand, Scalar, Span, Type, TypeData};

/// A function, as its source has it.
#[derive(Clone, Debug, Default)]
pub struct SourceFunction {
    /// If it is not that of the IR's function.
    pub name: Option<String>,
    /// Its lexical blocks, which nest. An instruction or variable is in the innermost one that its span starts in.
    pub blocks: Vec<Span>,
    /// In the order of their `start`.
    pub locals: Vec<SourceLocal>,
}

/// A parameter or local variable of the source.
#[derive(Clone, Debug)]
pub struct SourceLocal {
    pub variable: SourceVariable,
    /// Its position among the source's parameters, from zero.
    pub parameter: Option<u16>,
    /// Its value, or a local pointer to it.
    pub holder: Operand,
    /// It holds from this instruction on.
    pub start: InstId,
}

#[derive(Clone, Debug)]
pub struct SourceVariable {
    pub name: String,
    /// It has as many scalars as the IR's type, in the same order.
    pub ty: Arc<SourceType>,
    /// Its declaration. That of a global takes in its initialiser.
    pub span: Span,
}

#[derive(Debug)]
pub enum SourceType {
    Scalar(&'static str, Scalar),
    Vector(Arc<Self>, u32),
    /// Its scalars come row by row.
    Matrix {
        element: Arc<Self>,
        rows: u32,
        columns: u32,
    },
    Array(Arc<Self>, u32),
    Struct(String, Vec<SourceMember>),
    Alias(String, Arc<Self>),
    /// This many scalars that mean nothing to a reader, such as those of a resource.
    Opaque(u32),
}

#[derive(Debug)]
pub struct SourceMember {
    pub name: String,
    pub ty: Arc<SourceType>,
    /// The bit fields that share it, in place of its own name.
    pub bit_fields: Vec<BitField>,
}

#[derive(Debug)]
pub struct BitField {
    pub name: String,
    pub shift: u32,
    pub width: u32,
}

impl SourceMember {
    pub fn new(name: impl Into<String>, ty: Arc<SourceType>) -> Self {
        Self { name: name.into(), ty, bit_fields: Vec::new() }
    }
}

impl SourceType {
    /// A type as `.dix` text spells it. The members of a struct are numbered.
    pub(crate) fn of(contents: &Contents, ty: Type) -> Arc<Self> {
        let types = &contents.types;
        let described = match (ty.numeric(), types.elements(ty), types.other(ty)) {
            (Some(scalar), None, _) => Self::Scalar(scalar.scalar.name(), scalar.scalar),
            (Some(numeric), Some((element, length)), _) => {
                let parts = if numeric.is_matrix() { Self::Array } else { Self::Vector };
                Self::Alias(types.display(ty), parts(Self::of(contents, element), length).into())
            }
            (None, Some((element, length)), _) => Self::Array(Self::of(contents, element), length),
            (None, None, Some(TypeData::Struct(name, members))) => {
                let member = |(index, &member)| SourceMember::new(format!("_{index}"), Self::of(contents, member));
                Self::Struct(name.to_string(), members.iter().enumerate().map(member).collect())
            }
            (None, None, _) => Self::Opaque(types.scalars(ty)),
        };
        described.into()
    }

    pub fn scalars(&self) -> u32 {
        match self {
            Self::Scalar(..) => 1,
            Self::Vector(element, length) | Self::Array(element, length) => element.scalars() * length,
            Self::Matrix { rows, columns, .. } => rows * columns,
            Self::Struct(_, members) => members.iter().map(|member| member.ty.scalars()).sum(),
            Self::Alias(_, ty) => ty.scalars(),
            Self::Opaque(scalars) => *scalars,
        }
    }
}

impl SourceFunction {
    /// Follows the function's instructions to their new places.
    pub(crate) fn renumber(&mut self, renumbered: impl Fn(InstId) -> InstId) {
        for local in &mut self.locals {
            local.start = renumbered(local.start);
            if let Operand::Inst(holder) = &mut local.holder {
                *holder = renumbered(*holder);
            }
        }
    }
}
