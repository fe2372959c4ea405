//! The symbols of functions.

use std::borrow::Cow;

use dixel_ir::{Contents, Scalar, Type, TypeData};
use dixel_spec::{
    mangling::{self, Keyword, Parameter},
    triple::{Stage, Stages, Target},
};

use crate::program::{Role, Unit};

/// LLVM marks a symbol that is mangled already with a byte in front.
fn marked(symbol: &str) -> String {
    if symbol.starts_with('?') { format!("\u{1}{symbol}") } else { symbol.to_owned() }
}

/// Functions that are called by name have the symbol that DXC would give the same HLSL, so that they link.
pub fn symbol<'a>(ir: &'a Contents, target: Target, unit: &Unit) -> Cow<'a, str> {
    let data = ir.function(unit.function);
    if let Some(stated) = &data.symbol {
        return marked(stated).into();
    }
    if unit.role == Role::Entry && unit.stage() != Stage::Library && !Stages::RAY_TRACING.contains(unit.stage()) {
        return data.name.as_str().into();
    }
    let mangler = Mangler { ir, target };
    let parameters: Vec<_> = data.parameters.iter().map(|&ty| mangler.mangled_parameter(ty)).collect();
    marked(&mangling::symbol(&[&data.name], &mangler.mangled_type(data.result), &parameters)).into()
}

struct Mangler<'a> {
    ir: &'a Contents,
    target: Target,
}

impl Mangler<'_> {
    /// HLSL passes an `inout` number by pointer, and an aggregate by pointer even if it is `in`.
    fn mangled_parameter(&self, ty: Type) -> Parameter<'_> {
        match self.ir.types.pointee(ty) {
            Some((pointee, _)) => Parameter { ty: self.mangled_type(pointee), is_out: pointee.numeric().is_some() },
            None => Parameter { ty: self.mangled_type(ty), is_out: false },
        }
    }

    fn mangled_type(&self, ty: Type) -> mangling::Type<'_> {
        if let Some(numeric) = ty.numeric() {
            let scalar = self.mangled_scalar(numeric.scalar);
            return match (numeric.columns.into(), numeric.rows.into()) {
                (0, 1) => mangling::Type::Scalar(scalar),
                (0, length) => mangling::Type::Vector(scalar, length),
                // The IR's columns are HLSL's rows.
                (rows, columns) => mangling::Type::Matrix { scalar, rows, columns },
            };
        }
        match self.ir.types.other(ty) {
            Some(TypeData::Struct(name, _)) => {
                mangling::Type::Declared { keyword: Keyword::Struct, path: vec![name], id: ty.index() }
            }
            Some(&TypeData::Array(element, length)) => {
                mangling::Type::Array(Box::new(self.mangled_type(element)), vec![length])
            }
            _ => mangling::Type::Void,
        }
    }

    fn mangled_scalar(&self, scalar: Scalar) -> mangling::Scalar {
        use mangling::Scalar as Mangled;
        match (scalar, self.target.has_native_16bit_types()) {
            (Scalar::Bool, _) => Mangled::Bool,
            (Scalar::I16, true) => Mangled::I16,
            (Scalar::I16, false) => Mangled::MinI16,
            (Scalar::U16, true) => Mangled::U16,
            (Scalar::U16, false) => Mangled::MinU16,
            (Scalar::F16, true) => Mangled::F16,
            (Scalar::F16, false) => Mangled::MinF16,
            (Scalar::I32, _) => Mangled::I32,
            (Scalar::U32, _) => Mangled::U32,
            (Scalar::I64, _) => Mangled::I64,
            (Scalar::U64, _) => Mangled::U64,
            (Scalar::F32, _) => Mangled::F32,
            (Scalar::F64, _) => Mangled::F64,
        }
    }
}
