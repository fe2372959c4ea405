//! Types, constants and metadata as text that does not depend on their numbering.

use dixel_validator_shim::module::{Def, Metadata, MetadataId, Module, Text, Type, TypeId, ValueId};

pub fn text(module: &Module, text: Text) -> String {
    module[text].escape_ascii().to_string()
}

pub fn list(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

/// Only DXIL's own structs are spelled out, since a compiler may name and lay out the others as it likes.
pub fn ty(module: &Module, id: TypeId) -> String {
    let all = |types: &[TypeId]| list(types.iter().map(|&part| ty(module, part)));
    match &module[id] {
        Type::Void => "void".into(),
        Type::Label => "label".into(),
        Type::Metadata => "metadata".into(),
        Type::Half => "half".into(),
        Type::Float => "float".into(),
        Type::Double => "double".into(),
        Type::Int(bits) => format!("i{bits}"),
        Type::Pointer { pointee, space: 0 } => format!("{}*", ty(module, *pointee)),
        Type::Pointer { pointee, space } => format!("{} addrspace({space})*", ty(module, *pointee)),
        Type::Array { element, length } => format!("[{length} x {}]", ty(module, *element)),
        Type::Vector { element, length } => format!("<{length} x {}>", ty(module, *element)),
        Type::Struct { name: Some(name), fields, .. } if module[*name].starts_with(b"dx.types.") => {
            format!("{} {{{}}}", text(module, *name), all(fields))
        }
        Type::Struct { .. } | Type::Opaque(_) => "struct".into(),
        Type::Function { result, parameters } => format!("{} ({})", ty(module, *result), all(parameters)),
    }
}

/// What an array or vector, however nested, is made of.
pub fn element(module: &Module, id: TypeId) -> String {
    match module[id] {
        Type::Array { element: inner, .. } | Type::Vector { element: inner, .. } => element(module, inner),
        Type::Struct { .. } => "struct".into(),
        _ => ty(module, id),
    }
}

pub fn alignment(encoded: u8) -> String {
    encoded.checked_sub(1).map_or("none".into(), |logarithm| (1u32 << logarithm).to_string())
}

pub fn value(module: &Module, id: ValueId) -> String {
    match module[id].def {
        Def::Int(number) => number.to_string(),
        Def::Float(_) => format!("{:?}", module.float(id).unwrap()),
        Def::Undef => "undef".into(),
        Def::Null => "zeros".into(),
        Def::Aggregate(members) => format!("{{{}}}", list(module[members].iter().map(|&member| value(module, member)))),
        Def::Data(numbers) => format!("[{}]", list(module[numbers].iter().map(u64::to_string))),
        Def::Global(_) => "a global".into(),
        Def::Function(_) => "a function".into(),
        Def::Cast(..) | Def::Gep { .. } => "a constant expression".into(),
        Def::Argument | Def::Inst(_) => "computed".into(),
    }
}

pub fn node(module: &Module, id: Option<MetadataId>) -> String {
    match id.map(|id| module[id]) {
        None => "null".into(),
        Some(Metadata::String(string)) => format!("\"{}\"", text(module, string)),
        Some(Metadata::Value(constant)) if module.type_of(constant).bits() > 0 => {
            format!("{} {}", ty(module, module[constant].ty), value(module, constant))
        }
        Some(Metadata::Value(constant)) => value(module, constant),
        Some(Metadata::Node { members, .. }) => {
            // A hint starts with itself.
            let others = module[members].iter().filter(|&&member| member != id);
            format!("{{{}}}", list(others.map(|&member| node(module, member))))
        }
        Some(Metadata::Debug { .. }) => "debug information".into(),
    }
}
