//! Direct3D's reflection interfaces, over `dixel::reflect`.

mod buffers;
mod codes;
mod descs;
mod library;
mod resources;
mod shader;
mod types;

use std::ffi::CString;

use dixel::Stage;

use crate::com::{Guid, HResult, Object, Status, Unknown};

/// `bytes` are a container, or the separate output.
pub fn create(bytes: &[u8], interface: &Guid) -> Status<Unknown> {
    let model = dixel::reflect(bytes).map_err(|_| HResult::INVALID_ARGUMENT)?;
    let object = if model.stage == Stage::Library {
        Object::create(library::Library::new(&model))
    } else {
        Object::create(shader::Shader::new(&model))
    };
    object.query(interface)
}

/// As C reads it, which is up to any zero.
fn c_string(text: &str) -> CString {
    CString::new(text.split('\0').next().unwrap_or_default()).unwrap_or_default()
}
