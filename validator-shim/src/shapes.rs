//! What the checks ask about each type, worked out once, members first.

use dixel_spec::{flags::ShaderFlags, ops, triple::ShaderModel};

use crate::{
    module::{GROUPSHARED, Module, Type, TypeId},
    operations::Instance,
    rule::{Decl, Rule, Types},
    shader::Shader,
};

#[derive(Clone, Copy)]
pub struct Shape {
    /// With padding, as in an array. It saturates.
    pub size: u64,
    pub alignment: u64,
    pub scalars: u64,
    /// The type without its arrays.
    pub element: TypeId,
    /// What it is to an operation, if it is one of the scalars or structs that DXIL defines.
    pub dxil: Option<ops::Type>,
    /// What an instruction that touches such a value needs.
    pub flags: ShaderFlags,
    /// The rule that it breaks as a part of a variable.
    pub(crate) fault: Option<Rule>,
    /// Whether it is, holds or points to a resource.
    pub has_resource: bool,
}

impl Shape {
    pub fn is(&self, ty: ops::Type) -> bool {
        self.dxil == Some(ty)
    }

    /// Whether operations return it for `extractvalue` to take apart.
    pub fn is_result(&self) -> bool {
        use ops::Type::*;
        matches!(
            self.dxil,
            Some(Handle | ConstantRow | Texel | Loaded | Dimensions | SamplePosition)
                | Some(SumAndCarry | SplitDouble | TwoI32 | FourI32 | FourOverloads)
        )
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
    pub fn new(module: &Module, shader: &Shader) -> Self {
        let mut shapes = Self(Vec::with_capacity(module.types.len()));
        for id in (0..module.types.len()).map(TypeId::new) {
            shapes.0.push(shapes.measure(module, id, shader));
        }
        shapes
    }

    fn measure(&self, module: &Module, id: TypeId, shader: &Shader) -> Shape {
        let outside_libraries = |rule: Types| (!shader.is_library()).then(|| rule.into());
        let ty = &module[id];
        let plain = Shape {
            size: 0,
            alignment: 1,
            scalars: 1,
            element: id,
            dxil: scalar(ty),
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
                Shape { size, alignment, flags, fault: plain.dxil.is_none().then_some(fault), ..plain }
            }
            Type::Pointer { pointee, space } => Shape {
                size: 4,
                alignment: 4,
                dxil: module[pointee].is_struct().then_some(ops::Type::Pointer),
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
                    Type::Vector { .. } if length > 1 && shader.has_model(ShaderModel::V6_9) => many,
                    Type::Vector { .. } => Shape { fault: outside_libraries(Types::NoVector), ..many },
                    _ => Shape { element: one.element, fault: one.fault, has_resource: one.has_resource, ..many },
                }
            }
            Type::Struct { name, ref fields, is_packed } => {
                let name = name.map_or(&[][..], |name| &module[name]);
                let has_resource = name.starts_with(b"dx.types.") || is_resource_name(name);
                let mut whole = Shape { scalars: 0, has_resource, ..plain };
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
                    whole.dxil = self.builtin(module, name, fields);
                    let may_be_stored = whole.is(ops::Type::Handle) || whole.is(ops::Type::HitObject);
                    whole.fault = (!may_be_stored).then(|| Decl::DxilNsReserved.into());
                }
                whole
            }
            _ => Shape { fault: outside_libraries(Types::Defined), ..plain },
        }
    }

    fn builtin(&self, module: &Module, name: &[u8], fields: &[TypeId]) -> Option<ops::Type> {
        use ops::Type::*;
        let name = str::from_utf8(name).ok()?.strip_prefix("dx.types.")?;
        let (family, suffix) = name.split_once('.').unwrap_or((name, ""));
        let suffix = suffix.strip_suffix(".8").unwrap_or(suffix);
        let instance = Instance::from_suffix(suffix.as_bytes());
        let of = instance.map(|instance| instance.overload.ty());
        // The one member of a handle is a pointer to bytes, which is nothing to an operation.
        let opaque = |handle| matches!(*fields, [only] if self[only].dxil.is_none()).then_some(handle);
        if let Some(vector) = instance.filter(|instance| instance.lanes.is_some()) {
            let &[value, status] = fields else { return None };
            return (family == "ResRet" && self.fits(module, value, vector) && self[status].is(I32)).then_some(Loaded);
        }
        let (builtin, members): (_, &[ops::Type]) = match (family, of) {
            ("Handle", None) => return opaque(Handle),
            ("HitObject", None) => return opaque(HitObject),
            ("NodeHandle", None) => return opaque(NodeHandle),
            ("NodeRecordHandle", None) => return opaque(RecordHandle),
            ("NodeInfo", None) => (NodeInfo, &[I32; 2]),
            ("NodeRecordInfo", None) => (RecordInfo, &[I32; 2]),
            ("ResRet", Some(of)) => (Texel, &[of, of, of, of, I32]),
            ("CBufRet", Some(of @ (F64 | I64))) => (ConstantRow, &[of; 2]),
            ("CBufRet", Some(of)) if name.ends_with(".8") => (ConstantRow, &[of; 8]),
            ("CBufRet", Some(of)) => (ConstantRow, &[of; 4]),
            ("Dimensions", None) => (Dimensions, &[I32; 4]),
            ("SamplePos", None) => (SamplePosition, &[F32; 2]),
            ("i32c", None) => (SumAndCarry, &[I32, I1]),
            ("twoi32", None) => (TwoI32, &[I32; 2]),
            ("splitdouble", None) => (SplitDouble, &[I32; 2]),
            ("fouri32", None) => (FourI32, &[I32; 4]),
            ("fouri16", None) => (FourOverloads, &[I16; 4]),
            ("ResBind", None) => (Binding, &[I32, I32, I32, I8]),
            ("ResourceProperties", None) => (Properties, &[I32; 2]),
            _ => return None,
        };
        let fits = fields.iter().map(|&field| self[field].dxil).eq(members.iter().copied().map(Some));
        fits.then_some(builtin)
    }

    /// Whether a type is the scalar or vector that a function is overloaded on.
    pub(crate) fn fits(&self, module: &Module, ty: TypeId, instance: Instance) -> bool {
        self.is_lanes_of(module, ty, instance.overload.ty(), instance.lanes)
    }

    /// Whether a type is `scalar`, or a vector of so many of it.
    pub(crate) fn is_lanes_of(&self, module: &Module, ty: TypeId, scalar: ops::Type, lanes: Option<u64>) -> bool {
        match module[ty] {
            Type::Vector { element, length } => lanes == Some(length) && self[element].is(scalar),
            _ => lanes.is_none() && self[ty].is(scalar),
        }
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
    debug_assert!(alignment.is_power_of_two());
    size.checked_add(alignment - 1).map_or(u64::MAX, |past| past & !(alignment - 1))
}

fn scalar(ty: &Type) -> Option<ops::Type> {
    Some(match ty {
        Type::Void => ops::Type::Void,
        Type::Half => ops::Type::F16,
        Type::Float => ops::Type::F32,
        Type::Double => ops::Type::F64,
        Type::Int(1) => ops::Type::I1,
        Type::Int(8) => ops::Type::I8,
        Type::Int(16) => ops::Type::I16,
        Type::Int(32) => ops::Type::I32,
        Type::Int(64) => ops::Type::I64,
        _ => return None,
    })
}

/// HLSL's objects are known by their names alone.
pub fn is_resource_name(name: &[u8]) -> bool {
    const OBJECTS: [&str; 24] = [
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
        "FeedbackTexture2D",
        "FeedbackTexture2DArray",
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
    OBJECTS.iter().any(|object| object.as_bytes() == stem && is_plain(object) != is_template)
}
