//! GLSL's types, their names, and which converts to which.

use std::rc::Rc;

use spirv::{Dim, ImageFormat};

use crate::{declarations::Qualifiers, open_arrays::OpenArray};

/// In the order of their rank in conversions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Base {
    Bool,
    I8,
    U8,
    I16,
    U16,
    Int,
    Uint,
    I64,
    U64,
    Half,
    Float,
    Double,
}

/// Each with its scalar's name, and the prefix of its vectors'. The first of a type is the one that messages use.
const NAMES: [(Base, &str, &str); 16] = [
    (Base::Bool, "bool", "b"),
    (Base::Int, "int", "i"),
    (Base::Uint, "uint", "u"),
    (Base::Float, "float", ""),
    (Base::Double, "double", "d"),
    (Base::I8, "int8_t", "i8"),
    (Base::U8, "uint8_t", "u8"),
    (Base::I16, "int16_t", "i16"),
    (Base::U16, "uint16_t", "u16"),
    (Base::I64, "int64_t", "i64"),
    (Base::U64, "uint64_t", "u64"),
    (Base::Half, "float16_t", "f16"),
    (Base::Int, "int32_t", "i32"),
    (Base::Uint, "uint32_t", "u32"),
    (Base::Float, "float32_t", "f32"),
    (Base::Double, "float64_t", "f64"),
];

impl Base {
    pub fn is_float(self) -> bool {
        self >= Self::Half
    }

    pub fn is_integer(self) -> bool {
        self != Self::Bool && !self.is_float()
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::Int | Self::I64)
    }

    pub fn bits(self) -> u32 {
        [32, 8, 8, 16, 16, 32, 32, 64, 64, 16, 32, 64][self as usize]
    }

    /// Without being asked to.
    pub fn converts_to(self, other: Self) -> bool {
        self == other || (self != Self::Bool && self < other && self.bits() <= other.bits())
    }

    /// The type that an operator works on the two in.
    pub fn common(self, other: Self) -> Option<Self> {
        let wanted = [self.max(other), Self::Float, Self::Double];
        wanted.into_iter().find(|&to| self.converts_to(to) && other.converts_to(to))
    }

    pub const fn vector(self, rows: u32) -> Num {
        Num { base: self, rows, columns: 0 }
    }
}

/// A scalar, vector or matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Num {
    pub base: Base,
    pub rows: u32,
    /// Zero unless it is a matrix.
    pub columns: u32,
}

impl Num {
    pub fn scalars(self) -> u32 {
        self.rows * self.columns.max(1)
    }

    pub fn is_matrix(self) -> bool {
        self.columns != 0
    }

    pub fn of(self, base: Base) -> Self {
        Self { base, ..self }
    }

    fn named(name: &str) -> Option<Self> {
        let digit = |byte: &u8| (b'2'..=b'4').contains(byte).then(|| u32::from(byte - b'0'));
        NAMES.iter().find_map(|&(base, scalar, prefix)| match name.strip_prefix(prefix).map(str::as_bytes) {
            _ if name == scalar => Some(base.vector(1)),
            Some([b'v', b'e', b'c', rows]) => Some(base.vector(digit(rows)?)),
            Some([b'm', b'a', b't', columns @ rows] | [b'm', b'a', b't', columns, b'x', rows]) if base.is_float() => {
                Some(Self { base, rows: digit(rows)?, columns: digit(columns)? })
            }
            _ => None,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// With its sampler.
    Combined,
    Texture,
    Storage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Image {
    pub form: Form,
    pub base: Base,
    pub dim: Dim,
    pub is_arrayed: bool,
    pub is_multisampled: bool,
    pub is_shadow: bool,
}

const FORMS: [(&str, Form); 3] = [("sampler", Form::Combined), ("texture", Form::Texture), ("image", Form::Storage)];
const DIMS: [(&str, Dim); 5] =
    [("1D", Dim::Dim1D), ("2D", Dim::Dim2D), ("3D", Dim::Dim3D), ("Cube", Dim::DimCube), ("Buffer", Dim::DimBuffer)];
const TEXELS: [(&str, Base); 5] =
    [("", Base::Float), ("i", Base::Int), ("u", Base::Uint), ("i64", Base::I64), ("u64", Base::U64)];

impl Image {
    /// How many numbers pick a point of one layer.
    pub fn dimensions(self) -> u32 {
        match self.dim {
            Dim::Dim1D | Dim::DimBuffer => 1,
            Dim::Dim3D | Dim::DimCube => 3,
            _ => 2,
        }
    }

    fn named(name: &str) -> Option<Self> {
        TEXELS.iter().find_map(|&(prefix, base)| {
            let name = name.strip_prefix(prefix)?;
            let (form, dim, mut rest) = match name.strip_prefix("subpassInput") {
                Some(rest) => (Form::Texture, Dim::DimSubpassData, rest),
                None => {
                    let (form, rest) = FORMS.iter().find_map(|&(word, form)| Some((form, name.strip_prefix(word)?)))?;
                    DIMS.iter().find_map(|&(word, dim)| Some((form, dim, rest.strip_prefix(word)?)))?
                }
            };
            let mut has = |word| rest.strip_prefix(word).map(|after| rest = after).is_some();
            let image = Self {
                form,
                base,
                dim,
                is_multisampled: has("MS"),
                is_arrayed: has("Array"),
                is_shadow: has("Shadow"),
            };
            rest.is_empty().then_some(image)
        })
    }
}

#[derive(Clone, Debug)]
pub struct Member {
    pub name: String,
    pub ty: Ty,
    pub qualifiers: Qualifiers,
    pub open_array: Option<OpenArray>,
}

/// Two are the same type only if they are one declaration.
#[derive(Debug)]
pub struct Struct {
    pub number: u32,
    /// The position of its last token, which is the same in every pass.
    pub end: u32,
    pub name: String,
    pub members: Vec<Member>,
    pub scalars: u32,
    pub depth: u32,
    pub nested_types: u32,
}

impl PartialEq for Struct {
    fn eq(&self, other: &Self) -> bool {
        self.number == other.number
    }
}

impl Eq for Struct {}

impl std::hash::Hash for Struct {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.number.hash(state);
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Ty {
    Void,
    Num(Num),
    Array(Rc<Ty>, Option<u32>),
    Struct(Rc<Struct>),
    /// Only a variable has a format.
    Image(Image, ImageFormat),
    Sampler,
    Scene,
    RayQuery,
}

impl From<Num> for Ty {
    fn from(num: Num) -> Self {
        Self::Num(num)
    }
}

impl From<Base> for Ty {
    fn from(base: Base) -> Self {
        Self::Num(base.vector(1))
    }
}

impl Ty {
    pub fn built_in(name: &str) -> Option<Self> {
        Some(match name {
            "void" => Self::Void,
            "sampler" | "samplerShadow" => Self::Sampler,
            "accelerationStructureEXT" => Self::Scene,
            "rayQueryEXT" => Self::RayQuery,
            _ => {
                return Num::named(name)
                    .map(Self::Num)
                    .or_else(|| Some(Self::Image(Image::named(name)?, ImageFormat::Unknown)));
            }
        })
    }

    pub fn num(&self) -> Option<Num> {
        if let Self::Num(num) = *self { Some(num) } else { None }
    }

    pub fn array(self, length: Option<u32>) -> Self {
        Self::Array(self.into(), length)
    }

    pub fn innermost(&self) -> &Self {
        if let Self::Array(element, _) = self { element.innermost() } else { self }
    }

    pub fn is_opaque(&self) -> bool {
        matches!(self.innermost(), Self::Image(..) | Self::Sampler | Self::Scene | Self::RayQuery)
    }

    pub fn scalars(&self) -> u32 {
        match self {
            Self::Num(num) => num.scalars(),
            Self::Array(element, length) => element.scalars().saturating_mul(length.unwrap_or(0)),
            Self::Struct(declared) => declared.scalars,
            _ => 0,
        }
    }

    pub fn depth(&self) -> u32 {
        match self {
            Self::Array(element, _) => element.depth() + 1,
            Self::Struct(declared) => declared.depth,
            _ => 0,
        }
    }

    /// How many types it holds once its structs are written out, with itself.
    pub fn nested_types(&self) -> u32 {
        match self {
            Self::Array(element, _) => element.nested_types().saturating_add(1),
            Self::Struct(declared) => declared.nested_types,
            _ => 1,
        }
    }

    /// How many components, columns, elements or members it has.
    pub fn part_count(&self) -> Option<u32> {
        match self {
            Self::Num(num) => Some(if num.is_matrix() { num.columns } else { num.rows }).filter(|&count| count > 1),
            Self::Array(_, length) => *length,
            Self::Struct(declared) => Some(declared.members.len() as u32),
            _ => None,
        }
    }

    pub fn part(&self, index: u32) -> Self {
        match self {
            Self::Num(num) => num.base.vector(if num.is_matrix() { num.rows } else { 1 }).into(),
            Self::Array(element, _) => (**element).clone(),
            Self::Struct(declared) => declared.members[index as usize].ty.clone(),
            other => other.clone(),
        }
    }

    /// Without being asked to.
    pub fn converts_to(&self, other: &Self) -> bool {
        match (self, other) {
            (&Self::Num(from), &Self::Num(to)) => from.base.converts_to(to.base) && from.of(to.base) == to,
            (Self::Image(from, _), Self::Image(to, _)) => from == to,
            _ => self == other,
        }
    }
}

impl std::fmt::Display for Ty {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Void => f.write_str("void"),
            &Self::Num(Num { base, rows, columns }) => {
                let (_, scalar, prefix) = NAMES.iter().find(|name| name.0 == base).unwrap_or(&NAMES[0]);
                match (columns, rows) {
                    (0, 1) => f.write_str(scalar),
                    (0, _) => write!(f, "{prefix}vec{rows}"),
                    _ if columns == rows => write!(f, "{prefix}mat{rows}"),
                    _ => write!(f, "{prefix}mat{columns}x{rows}"),
                }
            }
            Self::Array(..) => {
                write!(f, "{}", self.innermost())?;
                let levels =
                    std::iter::successors(
                        Some(self),
                        |ty| if let Self::Array(inner, _) = ty { Some(inner) } else { None },
                    );
                let mut lengths =
                    levels.filter_map(|ty| if let Self::Array(_, length) = ty { Some(length) } else { None });
                lengths.try_for_each(|length| write!(f, "[{}]", length.map(|it| it.to_string()).unwrap_or_default()))
            }
            Self::Struct(declared) => f.write_str(&declared.name),
            Self::Image(image, _) => {
                fn word<T: PartialEq>(words: &[(&'static str, T)], wanted: T) -> &'static str {
                    words.iter().find(|it| it.1 == wanted).map_or("", |it| it.0)
                }
                let form = if image.dim == Dim::DimSubpassData { "subpassInput" } else { word(&FORMS, image.form) };
                write!(f, "{}{form}{}", word(&TEXELS, image.base), word(&DIMS, image.dim))?;
                let suffixes =
                    [(image.is_multisampled, "MS"), (image.is_arrayed, "Array"), (image.is_shadow, "Shadow")];
                suffixes.iter().filter(|it| it.0).try_for_each(|it| f.write_str(it.1))
            }
            Self::Sampler => f.write_str("sampler"),
            Self::Scene => f.write_str("accelerationStructureEXT"),
            Self::RayQuery => f.write_str("rayQueryEXT"),
        }
    }
}
