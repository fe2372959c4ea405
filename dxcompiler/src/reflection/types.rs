//! `ID3D12ShaderReflectionType`.

use std::{
    ffi::{CString, c_char},
    ptr::null,
    sync::{Arc, LazyLock},
};

use dixel::reflection::{Variable, VariableType};

use super::{c_string, codes, descs::TypeDesc};
use crate::com::{Class, Face, HResult, Interface, NarrowStr, Object, Out, Status, methods};

/// `D3D_SHADER_VARIABLE_CLASS`.
#[derive(Clone, Copy)]
enum Shape {
    Scalar = 0,
    Vector = 1,
    MatrixByRows = 2,
    MatrixByColumns = 3,
    Struct = 5,
    BitField = 8,
}

/// The default is what a question that has no answer gets.
#[derive(Default)]
pub struct Type {
    desc: Option<TypeDesc>,
    _name: CString,
    members: Vec<(CString, Arc<Object<Type>>)>,
}

impl Class for Type {
    // DXIL has no base classes or interfaces, so the last seven give nothing.
    const INTERFACES: &[Interface] = &[methods![
        Self::describe,
        |ty: &Self, index: u32| ty.members.get(index as usize).map_or(invalid(), |member| member.1.face()),
        Self::member_named,
        Self::member_name,
        Self::compare,
        Self::nothing,
        Self::nothing,
        |_: &Self| 0u32,
        |ty: &Self, _index: u32| ty.nothing(),
        Self::compare,
        Self::compare,
    ]];
}

pub fn invalid() -> *const Face {
    static INVALID: LazyLock<Arc<Object<Type>>> = LazyLock::new(|| Object::new(Type::default()));
    INVALID.face()
}

impl Type {
    /// The type of a buffer's variable, which lies at its start. An array of constant buffers shows as an array of one.
    pub fn of_variable(variable: &Variable, is_in_array: bool) -> Self {
        let mut ty = Self::new(variable);
        ty.edit(|desc| desc.offset = 0);
        if is_in_array {
            ty.edit(|desc| desc.elements = 1);
        }
        ty
    }

    fn new(variable: &Variable) -> Self {
        let mut ty = Self::without_members(variable);
        let members = variable.members.iter().filter(|member| !is_empty(member));
        ty.members.extend(members.map(|member| (c_string(&member.name), Object::new(Self::new(member)))));
        for field in &variable.bit_fields {
            let mut bits = Self::without_members(variable);
            bits.edit(|desc| {
                (desc.class, desc.offset, desc.columns) = (Shape::BitField as u32, field.shift, field.width)
            });
            ty.members.push((c_string(&field.name), Object::new(bits)));
        }
        let count = ty.members.len() as u32;
        ty.edit(|desc| desc.members = count);
        ty
    }

    fn without_members(variable: &Variable) -> Self {
        let (shape, scalar, rows, columns) = match variable.ty {
            VariableType::Scalar(scalar) => (Shape::Scalar, Some(scalar), 1, 1),
            VariableType::Vector(scalar, length) => (Shape::Vector, Some(scalar), 1, length),
            VariableType::Matrix { scalar, rows, columns } => (
                if variable.is_row_major { Shape::MatrixByRows } else { Shape::MatrixByColumns },
                Some(scalar),
                rows,
                columns,
            ),
            _ => (Shape::Struct, None, 1, scalars_in(variable)),
        };
        let name = c_string(if variable.type_name == "uint" { "dword" } else { &variable.type_name });
        let desc = TypeDesc {
            class: shape as u32,
            variable_type: scalar.map_or(0, codes::scalar),
            rows,
            columns,
            elements: variable.dimensions.iter().copied().reduce(u32::saturating_mul).unwrap_or(0),
            members: 0,
            offset: variable.offset,
            name: name.as_c_str().into(),
        };
        Self { desc: Some(desc), _name: name, members: Vec::new() }
    }

    fn edit(&mut self, change: impl FnOnce(&mut TypeDesc)) {
        self.desc.as_mut().map(change);
    }

    fn describe(&self, out: Out<TypeDesc>) -> Status {
        let desc = self.desc.ok_or(HResult::FAIL)?;
        out.or(HResult::POINTER)?.put(desc)
    }

    fn member_named(&self, name: NarrowStr) -> *const Face {
        let member = self.members.iter().find(|member| Some(member.0.as_c_str()) == name.get());
        member.map_or(self.nothing(), |member| member.1.face())
    }

    fn member_name(&self, index: u32) -> *const c_char {
        let absent = if self.desc.is_some() { null() } else { c"$Invalid".as_ptr() };
        self.members.get(index as usize).map_or(absent, |member| member.0.as_ptr())
    }

    fn nothing(&self) -> *const Face {
        if self.desc.is_some() { null() } else { invalid() }
    }

    /// As in DXC, no two types are alike.
    fn compare(&self, _other: *const Face) -> HResult {
        if self.desc.is_some() { HResult::FALSE } else { HResult::FAIL }
    }
}

fn is_empty(variable: &Variable) -> bool {
    variable.ty == VariableType::Struct && variable.members.iter().all(is_empty)
}

/// In one element of a variable.
fn scalars_in(variable: &Variable) -> u32 {
    let in_all = |member: &Variable| member.dimensions.iter().copied().fold(scalars_in(member), u32::saturating_mul);
    match variable.ty {
        VariableType::Scalar(_) => 1,
        VariableType::Vector(_, length) => length,
        VariableType::Matrix { rows, columns, .. } => rows.saturating_mul(columns),
        _ => variable.members.iter().map(in_all).fold(0, u32::saturating_add),
    }
}
