//! HLSL's functions as the mangler sees them.

use dixel_ir::{Result, bail};
use dixel_spec::mangling::{self, Keyword, Parameter, Type};

use crate::{
    arena::Id,
    modifiers::Modifiers,
    symbol::Symbols,
    tree::{FunctionId, Program},
    types::{Numeric, Scalar, Shape, Ty, Types},
};

pub fn symbol(program: &Program, symbols: &Symbols, id: FunctionId, name: &str) -> Result<String> {
    let (function, types) = (&program.functions[id], &program.types);
    let path: Vec<_> = [name].into_iter().chain(function.namespaces.iter().map(|&it| &symbols[it])).collect();
    let result = linked_type(types, function.result)?;
    let mut parameters = Vec::new();
    for local in function.parameters.iter().map(|&parameter| &program.locals[parameter]) {
        let is_out = local.modifiers.contains(Modifiers::OUT);
        parameters.push(Parameter { ty: parameter_type(types, local.ty)?, is_out });
    }
    Ok(mangling::symbol(&path, &result, &parameters))
}

/// Only parameters may be arrays.
fn parameter_type(types: &Types, ty: Ty) -> Result<Type<'_>> {
    let element = linked_type(types, types.innermost(ty).0)?;
    let Some(outermost) = types.as_array(ty) else { return Ok(element) };
    let arrays = std::iter::successors(Some(outermost), |array| types.as_array(array.element));
    Ok(Type::Array(Box::new(element), arrays.filter_map(|array| array.length).collect()))
}

fn linked_type(types: &Types, ty: Ty) -> Result<Type<'_>> {
    let (keyword, name, id) = match ty {
        Ty::Void => return Ok(Type::Void),
        Ty::Numeric(Numeric { scalar: only, shape: Shape::Scalar, .. }) => return Ok(Type::Scalar(scalar(only))),
        Ty::Numeric(Numeric { scalar: each, shape: Shape::Vector(length), .. }) => {
            return Ok(Type::Vector(scalar(each), length.into()));
        }
        Ty::Enum(id) => (Keyword::Enum, &types.enums[id].name, id.index()),
        Ty::Struct(id) if !types.census(ty).has_objects && !types.structs[id].name.contains('<') => {
            let declared = &types.structs[id];
            (if declared.is_class { Keyword::Class } else { Keyword::Struct }, &declared.name, id.index())
        }
        _ => bail!("`{}` cannot be passed between libraries", types.display(ty)),
    };
    Ok(Type::Declared { keyword, path: name.rsplit("::").collect(), id })
}

fn scalar(scalar: Scalar) -> mangling::Scalar {
    use mangling::Scalar as Mangled;
    match scalar {
        Scalar::Bool => Mangled::Bool,
        Scalar::Int | Scalar::LiteralInt => Mangled::I32,
        Scalar::Uint => Mangled::U32,
        Scalar::Int16 => Mangled::I16,
        Scalar::Uint16 => Mangled::U16,
        Scalar::Int64 => Mangled::I64,
        Scalar::Uint64 => Mangled::U64,
        Scalar::Float | Scalar::LiteralFloat => Mangled::F32,
        Scalar::Double => Mangled::F64,
        Scalar::Float16 => Mangled::F16,
        Scalar::WideHalf => Mangled::WideHalf,
        Scalar::Min16Float => Mangled::MinF16,
        Scalar::Min16Int => Mangled::MinI16,
        Scalar::Min16Uint => Mangled::MinU16,
        Scalar::PackedInt8 => Mangled::PackedI8,
        Scalar::PackedUint8 => Mangled::PackedU8,
    }
}
