//! SPIR-V's types, and the IR's for them.

use dixel_ir::{Code, Error, Numeric, Result, Scalar, Type, Value, bail, ensure};
use spirv::{Dim, ImageFormat, Op, StorageClass};

use crate::{
    binary::{Id, Ids, Inst},
    limits,
    module::{Definition, Module},
    reader::Reader,
};

/// A scalar, vector or matrix.
#[derive(Clone, Copy, PartialEq)]
pub struct Number {
    pub shape: Numeric,
    /// DXIL has no 8-bit integers. They are held in 32 bits, extended as their sign says.
    pub is_byte: bool,
}

impl Number {
    pub fn bits(self) -> u32 {
        if self.is_byte { 8 } else { self.shape.scalar.bits() }
    }
}

#[derive(Clone, Copy)]
pub struct Image {
    pub texel: Scalar,
    pub dim: Dim,
    pub is_depth: bool,
    pub is_arrayed: bool,
    pub is_multisampled: bool,
    pub is_storage: bool,
    pub format: ImageFormat,
}

#[derive(Clone, Copy)]
pub enum Ty<'a> {
    Void,
    /// With its component or column, unless it is a scalar.
    Number(Number, Option<Id>),
    /// With its length, unless that is known only at run time.
    Array(Id, Option<u32>),
    Struct(Ids<'a>),
    Pointer(StorageClass, Id),
    Image(Image),
    Sampler,
    SampledImage(Image),
    Scene,
    RayQuery,
    /// Its use is an error.
    Unsupported(Op),
}

pub struct Declared<'a> {
    pub ty: Ty<'a>,
    /// The IR's type, for a number that every target has.
    plain: Option<Type>,
    /// What it is made of if it is an array, however nested. Otherwise it is itself.
    innermost: Id,
    depth: u32,
    /// How many types it holds once its structs are written out.
    parts: u32,
    pub scalars: u32,
    pub has_bytes: bool,
    /// Whether it is or holds a struct with no members.
    pub has_empty_struct: bool,
    /// Whether it is or holds a pointer or a descriptor, and so is no value of the IR.
    pub is_symbolic: bool,
}

impl<'a> Declared<'a> {
    /// A type without what it holds.
    #[inline(always)]
    fn new(id: Id, ty: Ty<'a>) -> Self {
        let empty = Self {
            ty,
            plain: None,
            innermost: id,
            depth: 0,
            parts: 1,
            scalars: 0,
            has_bytes: false,
            has_empty_struct: false,
            is_symbolic: false,
        };
        match ty {
            Ty::Struct(members) => Self { has_empty_struct: members.is_empty(), ..empty },
            Ty::Void | Ty::Number(..) | Ty::Array(..) | Ty::RayQuery => empty,
            _ => Self { is_symbolic: true, ..empty },
        }
    }

    #[inline(always)]
    fn number(id: Id, number @ Number { shape, is_byte }: Number, part: Option<Id>) -> Self {
        let plain = (shape.scalar.bits() != 16).then(|| shape.ty());
        Self { plain, scalars: shape.scalars(), has_bytes: is_byte, ..Self::new(id, Ty::Number(number, part)) }
    }

    fn hold(&mut self, part: &Self, copies: u32) {
        self.depth = self.depth.max(part.depth + 1);
        self.parts = self.parts.saturating_add(part.parts);
        self.scalars = self.scalars.saturating_add(part.scalars.saturating_mul(copies));
        self.has_bytes |= part.has_bytes;
        self.has_empty_struct |= part.has_empty_struct;
        self.is_symbolic |= part.is_symbolic;
    }
}

impl<'a> Module<'a> {
    #[inline(never)]
    pub(super) fn declare_type(&mut self, inst: &Inst<'a>) -> Result<()> {
        let id = inst.id(0)?;
        // A pointer that was announced is one to a buffer's address, and stays unsupported.
        if matches!(self.definition(id), Definition::Type(_))
            && matches!(self.ty(id)?, Ty::Unsupported(Op::TypeForwardPointer))
        {
            return Ok(());
        }
        let mut own = self.read_type(id, inst)?;
        match own.ty {
            Ty::Array(element, length) => {
                let element = self.declared(element)?;
                own.innermost = element.innermost;
                own.hold(element, length.unwrap_or(0));
            }
            Ty::Struct(members) => {
                for member in members.iter() {
                    own.hold(self.declared(member)?, 1);
                }
            }
            _ => {}
        }
        ensure!(own.depth <= limits::NESTING, Limit, "types nest at most {} deep", limits::NESTING);
        let most = dixel_ir::limits::LAYOUT_PARTS;
        ensure!(own.parts <= most, Limit, "a type has at most {most} members in all");
        self.types.push(own);
        self.define(id, Definition::Type(self.types.len() as u32 - 1))
    }

    fn read_type(&self, id: Id, inst: &Inst<'a>) -> Result<Declared<'a>> {
        let number = |shape, is_byte, part| Ok(Declared::number(id, Number { shape, is_byte }, part));
        let scalar = |scalar, is_byte| number(Numeric { scalar, rows: 1, columns: 0 }, is_byte, None);
        let ty = match inst.op {
            Op::TypeVoid | Op::TypeFunction => Ty::Void,
            Op::TypeBool => return scalar(Scalar::Bool, false),
            Op::TypeInt => {
                let unsigned = match inst.word(1)? {
                    16 => Scalar::U16,
                    8 | 32 => Scalar::U32,
                    64 => Scalar::U64,
                    bits => bail!(Unsupported, "there are no integers of {bits} bits"),
                };
                return scalar(if inst.word(2)? == 0 { unsigned } else { unsigned.signed() }, inst.word(1)? == 8);
            }
            Op::TypeFloat => match inst.rest(1) {
                [16] => return scalar(Scalar::F16, false),
                [32] => return scalar(Scalar::F32, false),
                [64] => return scalar(Scalar::F64, false),
                _ => Ty::Unsupported(inst.op),
            },
            Op::TypeVector | Op::TypeMatrix => {
                let (part, count) = (inst.id(1)?, inst.word(2)?);
                let &Ty::Number(Number { shape, is_byte }, _) = self.ty(part)? else {
                    return Ok(Declared::new(id, Ty::Unsupported(inst.op)));
                };
                if inst.op == Op::TypeVector && !(2..=4).contains(&count) {
                    return Ok(Declared::new(id, Ty::Unsupported(inst.op)));
                }
                let fits =
                    (2..=4).contains(&count) && !shape.is_matrix() && (shape.rows > 1) == (inst.op == Op::TypeMatrix);
                ensure!(fits, "a vector is made of scalars, and a matrix of 2 to 4 vectors");
                let shape = match inst.op {
                    Op::TypeVector => Numeric { rows: count as u16, ..shape },
                    _ => Numeric { columns: count as u8, ..shape },
                };
                return number(shape, is_byte, Some(part));
            }
            Op::TypeArray => Ty::Array(inst.id(1)?, Some(self.integer(inst.id(2)?)?)),
            Op::TypeRuntimeArray => Ty::Array(inst.id(1)?, None),
            Op::TypeStruct => Ty::Struct(Ids(inst.rest(1))),
            Op::TypePointer => Ty::Pointer(inst.choice(1, StorageClass::from_u32)?, inst.id(2)?),
            Op::TypeImage => Ty::Image(Image {
                texel: self.number(inst.id(1)?)?.shape.scalar,
                dim: inst.choice(2, Dim::from_u32)?,
                is_depth: inst.word(3)? == 1,
                is_arrayed: inst.word(4)? != 0,
                is_multisampled: inst.word(5)? != 0,
                is_storage: inst.word(6)? == 2 && inst.word(2)? != Dim::DimSubpassData as u32,
                format: inst.choice(7, ImageFormat::from_u32)?,
            }),
            Op::TypeSampler => Ty::Sampler,
            Op::TypeSampledImage => match self.ty(inst.id(1)?)? {
                &Ty::Image(image) => Ty::SampledImage(image),
                _ => bail!("only an image is sampled"),
            },
            Op::TypeAccelerationStructureKHR => Ty::Scene,
            Op::TypeRayQueryKHR => Ty::RayQuery,
            other => Ty::Unsupported(other),
        };
        Ok(Declared::new(id, ty))
    }

    #[inline]
    pub fn declared(&self, id: Id) -> Result<&Declared<'a>> {
        let Definition::Type(index) = self.definition(id) else { return Err(no_type(id)) };
        Ok(&self.types[index as usize])
    }

    #[inline]
    pub fn ty(&self, id: Id) -> Result<&Ty<'a>> {
        self.declared(id).map(|declared| &declared.ty)
    }

    #[inline]
    pub fn number(&self, id: Id) -> Result<Number> {
        match *self.ty(id)? {
            Ty::Number(number, _) => Ok(number),
            Ty::Unsupported(op) => bail!(Unsupported, "dixel has nothing for this Op{op:?}"),
            _ => bail!("expected a scalar, vector or matrix"),
        }
    }

    /// How many components, columns, elements or members a type has, if that is known.
    #[inline]
    pub fn part_count(&self, ty: Id) -> Result<Option<u32>> {
        Ok(match *self.ty(ty)? {
            Ty::Number(Number { shape, .. }, Some(_)) => {
                Some(if shape.is_matrix() { shape.columns.into() } else { shape.rows.into() })
            }
            Ty::Array(_, length) => length,
            Ty::Struct(members) => Some(members.len() as u32),
            _ => None,
        })
    }

    /// The type of a part. A struct needs the index.
    #[inline(always)]
    pub fn part(&self, ty: Id, index: Option<u32>) -> Result<Id> {
        match (self.ty(ty)?, index) {
            (&(Ty::Number(_, Some(part)) | Ty::Array(part, _)), _) => Ok(part),
            (Ty::Struct(members), Some(index)) if let Some(member) = members.get(index) => Ok(member),
            (ty, _) => Err(no_part(ty)),
        }
    }

    /// What an array, however nested, is made of.
    #[inline]
    pub fn innermost(&self, ty: Id) -> Id {
        if let Definition::Type(index) = self.definition(ty) { self.types[index as usize].innermost } else { ty }
    }
}

#[cold]
fn no_part(ty: &Ty) -> Error {
    match ty {
        Ty::Unsupported(op) => Error::of(Code::Unsupported, format_args!("dixel has nothing for this Op{op:?}")),
        _ => Error::new("a type has no such part"),
    }
}

#[cold]
fn no_type(id: Id) -> Error {
    Error::new(format_args!("{id} is no type"))
}

impl Reader<'_> {
    #[inline(always)]
    pub fn ty(&mut self, id: Id) -> Result<Type> {
        self.module.declared(id)?.plain.map_or_else(|| self.other_type(id), Ok)
    }

    /// A value of a type, from its parts.
    #[inline]
    pub fn construct(&mut self, ty: Id, parts: &[Value]) -> Result<Value> {
        let own = self.ty(ty)?;
        if parts.is_empty() && self.module.part_count(ty)? == Some(0) {
            return self.b.zero(own);
        }
        self.b.construct(own, parts)
    }

    #[inline(never)]
    fn other_type(&mut self, id: Id) -> Result<Type> {
        if let Some(&known) = self.types.get(&id) {
            return Ok(known);
        }
        let ty = match *self.module.ty(id)? {
            Ty::Void => return Ok(Type::VOID),
            Ty::Number(number, _) => {
                let message = "16-bit types need `-enable-16bit-types`, from shader model 6.2";
                ensure!(self.target.has_native_16bit_types(), Target, "{message}");
                number.shape.ty()
            }
            Ty::Array(element, Some(length)) => {
                self.ty(element).and_then(|element| self.b.array_type(element, length))?
            }
            Ty::Struct(members) => {
                let mut members = members.iter().map(|member| self.ty(member)).collect::<Result<Vec<_>>>()?;
                // The IR has no empty type.
                members.extend(members.is_empty().then_some(Type::U32));
                self.b.struct_type(self.module.name(id, None).as_deref().unwrap_or("Anonymous"), &members)?
            }
            Ty::RayQuery => Type::RAY_QUERY,
            Ty::Array(_, None) => bail!("an array without a length is no value"),
            Ty::Unsupported(op) => bail!(Unsupported, "dixel has nothing for this Op{op:?}"),
            _ => bail!(Unsupported, "a pointer or a descriptor cannot be stored, chosen at run time or returned"),
        };
        self.types.insert(id, ty);
        Ok(ty)
    }
}
