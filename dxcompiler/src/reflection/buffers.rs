//! `ID3D12ShaderReflectionConstantBuffer` and `ID3D12ShaderReflectionVariable`.

use std::{
    ffi::{CStr, CString},
    sync::{Arc, LazyLock},
};

use dixel::{
    ir::ResourceKind,
    reflection::{self as model, Reflection},
};

use super::{
    c_string,
    descs::{BufferDesc, VariableDesc},
    types::{self, Type},
};
use crate::com::{Class, Face, HResult, Interface, NarrowStr, Object, Out, Status, methods};

/// `D3D_CBUFFER_TYPE`.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Constant = 0,
    Texture = 1,
    Structured = 3,
}

/// The default is what a question that has no answer gets.
#[derive(Default)]
pub struct Buffer {
    pub name: CString,
    desc: Option<BufferDesc>,
    variables: Vec<Arc<Object<Variable>>>,
}

impl Class for Buffer {
    const INTERFACES: &[Interface] = &[methods![
        Self::describe,
        |buffer: &Self, index: u32| buffer.variables.get(index as usize).map_or(invalid_variable(), |it| it.face()),
        |buffer: &Self, name: NarrowStr| name
            .get()
            .and_then(|name| buffer.variable(name))
            .unwrap_or(invalid_variable()),
    ]];
}

pub fn invalid_buffer() -> *const Face {
    static INVALID: LazyLock<Arc<Object<Buffer>>> = LazyLock::new(|| Object::new(Buffer::default()));
    INVALID.face()
}

impl Buffer {
    /// Direct3D lists a structured buffer among the constant buffers, with its element as the only variable.
    pub fn of_resource(shader: &Reflection, position: usize) -> Option<Arc<Object<Self>>> {
        let resource = &shader.resources[position];
        let mut name = resource.name.clone().unwrap_or_default();
        let (kind, size, variables) = match shader.constant_buffers.iter().find(|buffer| buffer.resource == position) {
            Some(buffer) if resource.kind == Some(ResourceKind::TextureBuffer) => {
                (Kind::Texture, buffer.bytes, &buffer.variables[..])
            }
            Some(buffer) => (Kind::Constant, buffer.bytes, &buffer.variables[..]),
            None if resource.element.is_some() => {
                name += &"[0]".repeat(resource.dimensions.len());
                (Kind::Structured, resource.stride?, resource.element.as_slice())
            }
            None => (Kind::Constant, resource.bytes?, &[][..]),
        };
        let (name, count) = (c_string(&name), variables.len() as u32);
        let desc =
            BufferDesc { name: name.as_c_str().into(), buffer_type: kind as u32, variables: count, size, flags: 0 };
        let is_in_array = kind != Kind::Structured && !resource.dimensions.is_empty();
        Some(Object::cyclic(|own| {
            let variable = |variable| Object::new(Variable::new(variable, own, kind, is_in_array));
            Self { name, desc: Some(desc), variables: variables.iter().map(variable).collect() }
        }))
    }

    pub fn variable(&self, name: &CStr) -> Option<*const Face> {
        self.variables.iter().find(|variable| *variable.name == *name).map(|variable| variable.face())
    }

    fn describe(&self, out: Out<BufferDesc>) -> Status {
        let desc = self.desc.ok_or(HResult::FAIL)?;
        out.or(HResult::POINTER)?.put(desc)
    }
}

#[derive(Default)]
struct Variable {
    name: CString,
    desc: Option<VariableDesc>,
    ty: Option<Arc<Object<Type>>>,
    /// The address of the buffer, which holds the variable.
    buffer: Option<usize>,
}

impl Class for Variable {
    const INTERFACES: &[Interface] = &[methods![
        Self::describe,
        |variable: &Self| variable.ty.as_ref().map_or(types::invalid(), |ty| ty.face()),
        |variable: &Self| variable.buffer.map_or(invalid_buffer(), std::ptr::with_exposed_provenance),
        |_: &Self, _interface_slot: u32| u32::MAX,
    ]];
}

pub fn invalid_variable() -> *const Face {
    static INVALID: LazyLock<Arc<Object<Variable>>> = LazyLock::new(|| Object::new(Variable::default()));
    INVALID.face()
}

impl Variable {
    fn new(variable: &model::Variable, buffer: *const Face, kind: Kind, is_in_array: bool) -> Self {
        const USED: u32 = 2;
        let name = c_string(&variable.name);
        let no_slot = if kind == Kind::Constant { 0 } else { u32::MAX };
        let desc = VariableDesc {
            name: name.as_c_str().into(),
            start_offset: variable.offset,
            size: variable.bytes,
            flags: if variable.is_used == Some(false) { 0 } else { USED },
            start_texture: no_slot,
            start_sampler: no_slot,
            ..VariableDesc::default()
        };
        let ty = Object::new(Type::of_variable(variable, is_in_array));
        Self { name, desc: Some(desc), ty: Some(ty), buffer: Some(buffer.expose_provenance()) }
    }

    fn describe(&self, out: Out<VariableDesc>) -> Status {
        let desc = self.desc.ok_or(HResult::FAIL)?;
        out.or(HResult::POINTER)?.put(desc)
    }
}
