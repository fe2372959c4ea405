//! What the checks ask about each type, worked out once, members first.

use dixel_spec::{flags::ShaderFlags, ops::Overload};

use crate::{
    module::{GROUPSHARED, Module, Type, TypeId},
    rule::{Decl, Rule, Types},
};

/// The structs that DXIL defines. Their letters spell the forms of operations.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Builtin {
    Handle = b'H',
    Texel = b'T',
    ConstantRow = b'R',
    Dimensions = b'D',
    SamplePosition = b'P',
    SumAndCarry = b'C',
    TwoWords = b'W',
    SplitDouble = b'S',
    FourWords = b'Q',
    FourHalfWords = b'F',
    Binding = b'B',
    Annotation = b'A',
}

#[derive(Clone, Copy)]
pub struct Shape {
    /// With padding, as in an array. It saturates.
    pub size: u64,
    pub alignment: u64,
    pub scalars: u64,
    /// The type without its arrays.
    pub element: TypeId,
    /// Its letter in the forms of operations, or zero.
    pub letter: u8,
    /// What an instruction that touches such a value needs.
    pub flags: ShaderFlags,
    /// The rule that it breaks as a part of a variable.
    pub fault: Option<Rule>,
    /// Whether it is, holds or points to a resource.
    pub has_resource: bool,
}

impl Shape {
    pub fn is(&self, builtin: Builtin) -> bool {
        self.letter == builtin as u8
    }

    /// Whether operations return it for `extractvalue` to take apart.
    pub fn is_result(&self) -> bool {
        self.letter.is_ascii_uppercase() && !self.is(Builtin::Binding) && !self.is(Builtin::Annotation)
    }
}

pub struct Shapes(Vec<Shape>);

impl std::ops::Index<TypeId> for Shapes {
    type Output = Shape;

    fn index(&self, ty: TypeId) -> &Shape {
        &self.0[ty.index()]
    }
}

impl Shapes {
    pub fn new(module: &Module, is_library: bool) -> Self {
        let mut shapes = Self(Vec::with_capacity(module.types.len()));
        for id in (0..module.types.len()).map(TypeId::new) {
            shapes.0.push(shapes.measure(module, id, is_library));
        }
        shapes
    }

    fn measure(&self, module: &Module, id: TypeId, is_library: bool) -> Shape {
        let outside_libraries = |rule: Types| (!is_library).then(|| rule.into());
        let ty = &module[id];
        let plain = Shape {
            size: 0,
            alignment: 1,
            scalars: 1,
            element: id,
            letter: scalar_letter(ty),
            flags: ShaderFlags::empty(),
            fault: None,
            has_resource: false,
        };
        match *ty {
            Type::Half | Type::Float | Type::Double | Type::Int(_) => {
                let alignment = module.alignments.of(ty);
                let flags = match ty {
                    Type::Double => ShaderFlags::DOUBLES,
                    Type::Int(64) => ShaderFlags::INT64,
                    Type::Half | Type::Int(16) => ShaderFlags::LOW_PRECISION,
                    _ => ShaderFlags::empty(),
                };
                let (size, fault) = (pad(ty.bits().div_ceil(8).into(), alignment), Types::IntWidth.into());
                Shape { size, alignment, flags, fault: (plain.letter == 0).then_some(fault), ..plain }
            }
            Type::Pointer { pointee, space } => Shape {
                size: 4,
                alignment: 4,
                letter: if module[pointee].is_struct() { b'u' } else { 0 },
                flags: if space == GROUPSHARED { ShaderFlags::REQUIRES_GROUP } else { ShaderFlags::empty() },
                fault: Some(Types::NoPtrToPtr.into()),
                has_resource: self[pointee].has_resource,
                ..plain
            },
            Type::Array { element, length } | Type::Vector { element, length } => {
                let one = self[element];
                let (size, scalars) = (one.size.saturating_mul(length), one.scalars.saturating_mul(length));
                let many = Shape { size, scalars, alignment: one.alignment, ..plain };
                match ty {
                    Type::Vector { .. } => Shape { fault: outside_libraries(Types::NoVector), ..many },
                    _ => Shape { element: one.element, fault: one.fault, has_resource: one.has_resource, ..many },
                }
            }
            Type::Struct { name, ref fields, is_packed } => {
                let name = name.map_or(&[][..], |name| &module[name]);
                let mut whole = Shape { scalars: 0, has_resource: is_resource_name(name), ..plain };
                for field in fields.iter().map(|&field| self[field]) {
                    let alignment = if is_packed { 1 } else { field.alignment };
                    whole.size = pad(whole.size, alignment).saturating_add(field.size);
                    whole.alignment = whole.alignment.max(alignment);
                    whole.scalars = whole.scalars.saturating_add(field.scalars);
                    whole.fault = whole.fault.or(field.fault);
                    whole.has_resource |= field.has_resource;
                }
                whole.size = pad(whole.size, whole.alignment);
                if name.starts_with(b"dx.") {
                    whole.letter = self.builtin(name, fields).map_or(0, |builtin| builtin as u8);
                    whole.fault = (!whole.is(Builtin::Handle)).then(|| Decl::DxilNsReserved.into());
                }
                whole
            }
            _ => Shape { fault: outside_libraries(Types::Defined), ..plain },
        }
    }

    fn builtin(&self, name: &[u8], fields: &[TypeId]) -> Option<Builtin> {
        let name = str::from_utf8(name).ok()?.strip_prefix("dx.types.")?;
        let (family, suffix) = name.split_once('.').unwrap_or((name, ""));
        let suffix = suffix.strip_suffix(".8").unwrap_or(suffix);
        let of = Overload::ALL.into_iter().find(|overload| overload.suffix() == suffix).map(|overload| overload as u8);
        let (builtin, letters): (_, &[u8]) = match (family, of) {
            ("Handle", None) => (Builtin::Handle, &[0]),
            ("ResRet", Some(of)) => (Builtin::Texel, &[of, of, of, of, b'i']),
            ("CBufRet", Some(of @ (b'd' | b'l'))) => (Builtin::ConstantRow, &[of; 2]),
            ("CBufRet", Some(of)) if name.ends_with(".8") => (Builtin::ConstantRow, &[of; 8]),
            ("CBufRet", Some(of)) => (Builtin::ConstantRow, &[of; 4]),
            ("Dimensions", None) => (Builtin::Dimensions, b"iiii"),
            ("SamplePos", None) => (Builtin::SamplePosition, b"ff"),
            ("i32c", None) => (Builtin::SumAndCarry, b"ib"),
            ("twoi32", None) => (Builtin::TwoWords, b"ii"),
            ("splitdouble", None) => (Builtin::SplitDouble, b"ii"),
            ("fouri32", None) => (Builtin::FourWords, b"iiii"),
            ("fouri16", None) => (Builtin::FourHalfWords, b"wwww"),
            ("ResBind", None) => (Builtin::Binding, b"iiic"),
            ("ResourceProperties", None) => (Builtin::Annotation, b"ii"),
            _ => return None,
        };
        fields.iter().map(|&field| self[field].letter).eq(letters.iter().copied()).then_some(builtin)
    }

    /// Where a member starts. An index may be negative, as a two's complement.
    pub fn offset_of(&self, ty: &Type, index: u64) -> u64 {
        match *ty {
            Type::Array { element, .. } | Type::Vector { element, .. } => self[element].size.wrapping_mul(index),
            Type::Struct { ref fields, is_packed, .. } => {
                let start_of = |end, field: &TypeId| pad(end, if is_packed { 1 } else { self[*field].alignment });
                let (before, rest) = fields.split_at(index as usize);
                let end = before.iter().fold(0, |end, field| start_of(end, field).saturating_add(self[*field].size));
                start_of(end, &rest[0])
            }
            _ => 0,
        }
    }
}

fn pad(size: u64, alignment: u64) -> u64 {
    size.checked_next_multiple_of(alignment).unwrap_or(u64::MAX)
}

fn scalar_letter(ty: &Type) -> u8 {
    match ty {
        Type::Void => b'v',
        Type::Int(8) => b'c',
        Type::Half => Overload::F16 as u8,
        Type::Float => Overload::F32 as u8,
        Type::Double => Overload::F64 as u8,
        Type::Int(1) => Overload::I1 as u8,
        Type::Int(16) => Overload::I16 as u8,
        Type::Int(32) => Overload::I32 as u8,
        Type::Int(64) => Overload::I64 as u8,
        _ => 0,
    }
}

/// HLSL's objects are known by their names alone.
fn is_resource_name(name: &[u8]) -> bool {
    const OBJECTS: [&str; 22] = [
        "Buffer",
        "ByteAddressBuffer",
        "StructuredBuffer",
        "AppendStructuredBuffer",
        "ConsumeStructuredBuffer",
        "ConstantBuffer",
        "TextureBuffer",
        "Texture1D",
        "Texture1DArray",
        "Texture2D",
        "Texture2DArray",
        "Texture2DMS",
        "Texture2DMSArray",
        "Texture3D",
        "TextureCube",
        "TextureCubeArray",
        "SamplerState",
        "SamplerComparisonState",
        "RaytracingAccelerationStructure",
        "PointStream",
        "LineStream",
        "TriangleStream",
    ];
    let prefixes = ["class.", "struct.", "RasterizerOrdered", "RW"];
    let bare = prefixes.iter().fold(name, |name, prefix| name.strip_prefix(prefix.as_bytes()).unwrap_or(name));
    let (stem, is_template) =
        bare.iter().position(|&byte| byte == b'<').map_or((bare, false), |at| (&bare[..at], true));
    let is_plain =
        |object: &str| object.starts_with("Sampler") || object.starts_with("Ray") || object.starts_with("By");
    name.starts_with(b"dx.types.")
        || OBJECTS.iter().any(|object| object.as_bytes() == stem && is_plain(object) != is_template)
}
