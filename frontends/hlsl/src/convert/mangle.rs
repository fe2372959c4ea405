//! HLSL's functions as the mangler sees them.

use std::borrow::Cow;

use dixel_ir::{Result, bail};
use dixel_spec::mangling::{self, Argument, Keyword, Parameter, Type};

use crate::{
    arena::Id,
    modifiers::Modifiers,
    symbol::Symbols,
    tree::{FunctionId, Program},
    types::{Numeric, Object, ObjectKind, Scalar, Shape, Struct, StructId, Ty, TypeArgument, Types},
};

pub fn symbol(program: &Program, symbols: &Symbols, id: FunctionId, name: &str) -> Result<String> {
    let (function, types) = (&program.functions[id], &program.types);
    let path: Vec<_> = [name].into_iter().chain(function.namespaces.iter().map(|&it| &symbols[it])).collect();
    let result = linked_type(types, function.result)?;
    let mut parameters = Vec::new();
    for local in function.parameters.iter().map(|&parameter| &program.locals[parameter]) {
        let is_out = local.modifiers.contains(Modifiers::OUT);
        let ty = match linked_type(types, local.ty)? {
            Type::Array(element, lengths) if local.modifiers.contains(Modifiers::CONST) => {
                Type::ConstArray(element, lengths)
            }
            ty => ty,
        };
        parameters.push(Parameter { ty, is_out });
    }
    Ok(mangling::symbol(&path, &result, &parameters))
}

/// A struct's name, with the arguments of an instance as DXC spells them.
pub fn struct_name(types: &Types, id: StructId) -> Cow<'_, str> {
    let declared = &types.structs[id];
    match declared.template.as_ref().map(|_| linked_type(types, Ty::Struct(id))) {
        Some(Ok(instance)) => instance.to_string().into(),
        _ if declared.name.is_empty() => "anon".into(),
        _ => declared.name.as_str().into(),
    }
}

fn path(name: &str) -> Vec<&str> {
    name.rsplit("::").collect()
}

fn instance<'a>(types: &'a Types, keyword: Keyword, name: &'a str, stated: &[TypeArgument]) -> Result<Type<'a>> {
    let argument = |&argument: &TypeArgument| match argument {
        TypeArgument::Type(ty) => linked_type(types, ty).map(Argument::Type),
        TypeArgument::Integer(value) => Ok(Argument::Integer(value)),
    };
    Ok(Type::Instance { keyword, path: path(name), arguments: stated.iter().map(argument).collect::<Result<_>>()? })
}

fn object(types: &Types, object: Object) -> Result<Type<'_>> {
    let (name, arguments) = (object.kind.name(), object.arguments());
    let is_struct = match object.kind {
        ObjectKind::Resource(family) => arguments.is_empty() || family.is_view_of_constants(),
        kind => matches!(kind, ObjectKind::Node(_)),
    };
    let keyword = if is_struct { Keyword::Struct } else { Keyword::Class };
    if arguments.is_empty() {
        return Ok(Type::Declared { keyword, path: path(name), id: usize::MAX });
    }
    instance(types, keyword, name, &arguments)
}

/// As [`linked_type`], where the outermost array may have no length. A variable's symbol does not state it.
pub fn variable_type(types: &Types, ty: Ty) -> Result<Type<'_>> {
    let arrays = std::iter::successors(types.as_array(ty), |array| types.as_array(array.element));
    let lengths: Vec<_> = arrays.map(|array| array.length.unwrap_or(0)).collect();
    let element = linked_type(types, types.innermost(ty).0)?;
    Ok(if lengths.is_empty() { element } else { Type::Array(Box::new(element), lengths) })
}

pub fn linked_type(types: &Types, ty: Ty) -> Result<Type<'_>> {
    let keyword = |declared: &Struct| if declared.is_class { Keyword::Class } else { Keyword::Struct };
    Ok(match ty {
        Ty::Void => Type::Void,
        Ty::Numeric(Numeric { scalar: each, shape, .. }) => match shape {
            Shape::Scalar => Type::Scalar(scalar(each)),
            Shape::Vector(length) => Type::Vector(scalar(each), length.into()),
            Shape::Matrix(rows, columns) => {
                Type::Matrix { scalar: scalar(each), rows: rows.into(), columns: columns.into() }
            }
        },
        Ty::Array(id) if let (element, Some(_)) = types.innermost(ty) => {
            let arrays = std::iter::successors(Some(types.arrays[id]), |array| types.as_array(array.element));
            Type::Array(Box::new(linked_type(types, element)?), arrays.filter_map(|array| array.length).collect())
        }
        Ty::Enum(id) => Type::Declared { keyword: Keyword::Enum, path: path(&types.enums[id].name), id: id.index() },
        Ty::Struct(id)
            if let Some((name, arguments)) = &types.structs[id].template
                && !name.contains('<') =>
        {
            instance(types, keyword(&types.structs[id]), name, arguments)?
        }
        Ty::Struct(id) if !types.structs[id].name.contains('<') => {
            Type::Declared { keyword: keyword(&types.structs[id]), path: path(&types.structs[id].name), id: id.index() }
        }
        Ty::Object(id) => object(types, types.objects[id])?,
        _ => bail!("`{}` cannot be passed between libraries", types.display(ty)),
    })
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
