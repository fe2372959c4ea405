//! A module's inputs and outputs, one for each location.

use ash::vk::ShaderStageFlags as Stage;
use serde::Serialize;
use spirv::{Decoration, Op, StorageClass};

use crate::{
    Result, direct,
    job::Scalar,
    module::{Id, Module},
};

#[derive(Clone, Copy, Serialize)]
pub struct Varying {
    #[serde(skip)]
    pub variable: Id,
    pub location: u32,
    #[serde(rename = "type")]
    scalar: Scalar,
    channels: u32,
    is_flat: bool,
    is_per_primitive: bool,
}

pub fn scalar(module: &Module, ty: Id) -> Result<Scalar> {
    Ok(match module.ty(ty) {
        (Op::TypeFloat, [16, ..]) => Scalar::F16,
        (Op::TypeFloat, [32, ..]) => Scalar::F32,
        (Op::TypeFloat, [64, ..]) => Scalar::F64,
        (Op::TypeInt, [8, _]) => Scalar::U8,
        (Op::TypeInt, [16, 0]) => Scalar::U16,
        (Op::TypeInt, [16, _]) => Scalar::I16,
        (Op::TypeInt, [32, 0]) => Scalar::U32,
        (Op::TypeInt, [32, _]) => Scalar::I32,
        (Op::TypeInt, [64, 0]) => Scalar::U64,
        (Op::TypeInt, [64, _]) => Scalar::I64,
        (op, _) => return Err(format!("{op:?} is no number").into()),
    })
}

/// Lists the rows of `ty`, and leaves `next` at the location after them.
fn flatten(module: &Module, ty: Id, next: &mut Varying, rows: &mut Vec<Varying>) -> Result<()> {
    let (ty, channels) = match (module.ty(ty), module.array(ty)?) {
        ((Op::TypeMatrix, &[element, length]), _) | (_, Some((element, Some(length)))) => {
            return (0..length).try_for_each(|_| flatten(module, element, next, rows));
        }
        ((Op::TypeStruct, members), _) => {
            let is_flat = next.is_flat;
            for (member, &member_type) in (0..).zip(members) {
                let decoration = |decoration| module.member_decoration(ty, member, decoration);
                if decoration(Decoration::BuiltIn).is_none() {
                    next.location = decoration(Decoration::Location).unwrap_or(next.location);
                    next.is_flat = is_flat || decoration(Decoration::Flat).is_some();
                    next.is_per_primitive |= decoration(Decoration::PerPrimitiveEXT).is_some();
                    flatten(module, member_type, next, rows)?;
                }
            }
            return Ok(());
        }
        ((Op::TypeVector, &[element, length]), _) => (element, length),
        _ => (ty, 1),
    };
    rows.push(Varying { scalar: scalar(module, ty)?, channels, ..*next });
    next.location += 1;
    Ok(())
}

/// Whether its variables are arrays with an element for each vertex or primitive, unless they are of a patch.
fn is_arrayed(stage: Stage, class: StorageClass) -> bool {
    match class {
        _ if stage == Stage::TESSELLATION_CONTROL => true,
        StorageClass::Input => matches!(stage, Stage::TESSELLATION_EVALUATION | Stage::GEOMETRY),
        _ => stage == Stage::MESH_EXT,
    }
}

pub fn of(module: &Module, class: StorageClass) -> Result<Vec<Varying>> {
    let (mut rows, is_arrayed) = (Vec::new(), is_arrayed(direct::stage(module)?.0, class));
    for variable in module.variables().filter(|it| it.class == class) {
        let decoration = |decoration| module.decoration(variable.id, decoration);
        if decoration(Decoration::BuiltIn).is_none() && decoration(Decoration::Patch).is_none() {
            let mut next = Varying {
                variable: variable.id,
                location: decoration(Decoration::Location).unwrap_or(0),
                scalar: Scalar::F32,
                channels: 1,
                is_flat: decoration(Decoration::Flat).is_some(),
                is_per_primitive: decoration(Decoration::PerPrimitiveEXT).is_some(),
            };
            let element = module.array(variable.ty)?.filter(|_| is_arrayed).map(|(element, _)| element);
            flatten(module, element.unwrap_or(variable.ty), &mut next, &mut rows)?;
        }
    }
    Ok(rows)
}
