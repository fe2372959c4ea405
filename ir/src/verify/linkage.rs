//! Checks of what passes between libraries.

use super::{Published, declarations::function};
use crate::{
    Contents, Form, Function, FunctionData, FunctionForm, Result, Space, StructForm, Type, TypeData, Types, ensure,
};

pub(crate) fn export(contents: &Contents, published: &Published, id: Function, symbol: Option<&str>) -> Result<()> {
    let FunctionData { name, parameters, result, .. } = published.check(contents, id, symbol)?;
    linkable(&contents.types, name, parameters, *result)
}

pub(crate) fn outlined(contents: &Contents, id: Function) -> Result<()> {
    let function = function(contents, id)?;
    linkable(&contents.types, &function.name, &function.parameters, function.result)?;
    let takes_resources = function.parameters.iter().any(|&ty| contents.types.points_to_resources(ty));
    ensure!(!takes_resources, "`{}` takes a resource, so it must be inlined", function.name);
    Ok(())
}

pub(crate) fn linkable(types: &Types, name: &str, parameters: &[Type], result: Type) -> Result<()> {
    let is_plain = |ty: Type| ty.numeric().is_some() || ty == Type::HIT_OBJECT;
    let can_pass = |&ty: &Type| match types.pointee(ty) {
        Some((pointee, space)) => space == Space::Local && can_be_shown(types, pointee),
        None => is_plain(ty),
    };
    ensure!(
        parameters.iter().all(can_pass),
        "between libraries, `{name}` can take only scalars, vectors, matrices, hit objects, and local pointers to those or to resources"
    );
    ensure!(
        result == Type::VOID || is_plain(result),
        "between libraries, `{name}` can return only a scalar, vector, matrix or hit object"
    );
    Ok(())
}

/// Whether a type holds no ray query, and nothing of a node's.
fn can_be_shown(types: &Types, ty: Type) -> bool {
    match types.other(ty) {
        Some(&TypeData::Array(element, _)) => can_be_shown(types, element),
        Some(TypeData::Struct(_, members)) => !types.is_opaque(ty) || members.iter().all(|&it| can_be_shown(types, it)),
        Some(TypeData::RayQuery | TypeData::Node(_)) => false,
        _ => true,
    }
}

fn form(types: &Types, mut ty: Type, form: Form) -> Result<()> {
    while let Some(&(TypeData::Array(inner, _) | TypeData::Pointer(inner, _))) = types.other(ty) {
        ty = inner;
    }
    let fits = match (form, ty.numeric()) {
        (Form::Plain, _) => true,
        (Form::VectorOfOne, Some(numeric)) => numeric.scalar.ty() == ty,
        (Form::Matrix { .. }, Some(numeric)) => numeric.is_matrix(),
        (_, None) => false,
    };
    ensure!(fits, "{} cannot be linked as `{form}`", types.display(ty));
    Ok(())
}

fn forms(types: &Types, all: &[Type], forms: &[Form]) -> Result<()> {
    ensure!(all.len() == forms.len(), "it takes {} forms, not {}", all.len(), forms.len());
    all.iter().zip(forms).try_for_each(|(&ty, &own)| form(types, ty, own))
}

pub(crate) fn function_form(contents: &Contents, id: Function, stated: &FunctionForm) -> Result<()> {
    ensure!(id.index() < contents.functions.len(), "the function belongs to another module");
    let function = contents.function(id);
    form(&contents.types, function.result, stated.result)?;
    forms(&contents.types, &function.parameters, &stated.parameters)
}

pub(crate) fn struct_form(types: &Types, ty: Type, stated: &StructForm) -> Result<()> {
    types.check(ty)?;
    let Some(members) = types.members(ty) else { crate::bail!("{} is no struct", types.display(ty)) };
    forms(types, members, &stated.members)
}
