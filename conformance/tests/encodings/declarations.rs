//! The module's header, types, globals and functions.

use dixel_validator_shim::module::{
    Attribute, AttributeGroup, Def, Function, GROUPSHARED, Global, Linkage, Module, Type,
};

use crate::{encoding::Encoding, spelling};

pub fn note(encoding: &mut Encoding, module: &Module) {
    encoding.note("triple", "", spelling::text(module, module.triple));
    encoding.note("data layout", "", spelling::text(module, module.data_layout));
    for ty in module.types.iter() {
        match *ty {
            Type::Int(bits) => encoding.uses("types", format_args!("i{bits}")),
            Type::Pointer { space, .. } => encoding.uses("types", format_args!("addrspace({space})")),
            Type::Struct { is_packed: true, .. } => encoding.uses("types", "packed struct"),
            _ => {}
        }
    }
    module.globals.iter().for_each(|global| note_global(encoding, module, global));
    module.functions.iter().for_each(|function| note_function(encoding, module, function));
}

fn linkage(linkage: Linkage) -> &'static str {
    match linkage {
        Linkage::External => "external",
        Linkage::Internal => "internal",
        Linkage::Other(name) => name,
    }
}

pub fn kind_of_global(global: &Global) -> &'static str {
    match global {
        Global { space: GROUPSHARED, .. } => "groupshared memory",
        Global { initializer: None, .. } => "a resource",
        Global { is_constant: true, .. } => "a table",
        _ => "a static",
    }
}

fn note_global(encoding: &mut Encoding, module: &Module, global: &Global) {
    let (kind, element) = (kind_of_global(global), spelling::element(module, global.contents));
    let initializer = global.initializer.map(|value| match module[value].def {
        Def::Undef => "undef initialiser",
        _ => "initialiser",
    });
    let traits = [
        Some(linkage(global.linkage)),
        global.is_constant.then_some("constant"),
        global.has_unnamed_address.then_some("unnamed_addr"),
        initializer,
    ];
    encoding.note_all(format_args!("declaration of {kind}"), "", traits.into_iter().flatten());
    encoding.note(format_args!("alignment of {kind} of {element}"), "", spelling::alignment(global.alignment));
}

pub fn attributes(module: &Module, list: Option<usize>, slot: u32) -> impl Iterator<Item = String> {
    module.attributes(list, slot).map(|attribute| match attribute {
        Attribute::Keyword(keyword, _) => keyword.to_owned(),
        Attribute::Text(name, _) => spelling::text(module, name),
    })
}

fn note_function(encoding: &mut Encoding, module: &Module, function: &Function) {
    let name = spelling::text(module, function.name);
    let kind = match function.is_declaration {
        _ if name.starts_with("dx.op.") => &name,
        true => "an import",
        false => "a definition",
    };
    let of_slot = |slot| attributes(module, function.attributes, slot);
    let slots = 0..=module.types.signature(function.ty).1.len() as u32;
    encoding.note(format_args!("type of {kind}"), &name, spelling::ty(module, function.ty));
    encoding.note(format_args!("linkage of {kind}"), &name, linkage(function.linkage));
    encoding.note_all(format_args!("attributes of {kind}"), &name, of_slot(AttributeGroup::FUNCTION));
    encoding.note_all(format_args!("attributes of the parameters of {kind}"), &name, slots.flat_map(of_slot));
}
