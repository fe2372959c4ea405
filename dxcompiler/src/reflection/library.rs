//! `ID3D12LibraryReflection` and `ID3D12FunctionReflection`.

use std::{
    ffi::CString,
    sync::{Arc, LazyLock},
};

use dixel::{
    Stage,
    reflection::{Export, Reflection},
};

use super::{
    c_string, codes,
    descs::{FunctionDesc, InputBindDesc, LibraryDesc},
    resources::Resources,
};
use crate::com::{Class, Face, HResult, Interface, Memory, NarrowStr, Object, Out, Status, interface, methods};

/// Its functions, in the order of their symbols.
pub struct Library(Vec<Arc<Object<Function>>>);

impl Class for Library {
    const INTERFACES: &[Interface] = &[interface![LIBRARY_REFLECTION; Self::describe, Self::function]];
}

impl Library {
    pub fn new(library: &Reflection) -> Self {
        let resources = Arc::new(Resources::new(library));
        let mut functions =
            Vec::from_iter(library.exports.iter().map(|export| Function::new(library, export, &resources)));
        functions.sort_by(|one, other| one.symbol.cmp(&other.symbol));
        Self(functions.into_iter().map(Object::new).collect())
    }

    fn describe(&self, out: Out<LibraryDesc>) -> Status {
        out.or(HResult::POINTER)?.put(LibraryDesc { function_count: self.0.len() as u32, ..LibraryDesc::default() })
    }

    fn function(&self, index: u32) -> *const Face {
        static INVALID: LazyLock<Arc<Object<Function>>> = LazyLock::new(|| Object::new(Function::default()));
        self.0.get(index as usize).unwrap_or(&INVALID).face()
    }
}

/// The default is what a question that has no answer gets.
#[derive(Default)]
struct Function {
    desc: Option<FunctionDesc>,
    symbol: CString,
    all: Arc<Resources>,
    /// Those that it uses, as places among all.
    bindings: Vec<usize>,
    buffers: Vec<usize>,
}

impl Class for Function {
    const INTERFACES: &[Interface] = &[methods![
        Self::describe,
        |function: &Self, index: u32| function.all.buffer(function.buffers.get(index as usize).copied()),
        |function: &Self, name| function.all.buffer_named(name),
        Self::binding,
        |function: &Self, name| function.all.variable_named(name),
        Self::binding_named,
        |_: &Self, _index: i32| NO_PARAMETER.face(),
    ]];
}

impl Function {
    fn new(library: &Reflection, export: &Export, all: &Arc<Resources>) -> Self {
        // DXC looks for an array of structured buffers under the wrong name, and so leaves it out.
        let is_listed = |&&position: &&usize| {
            library.resources.get(position).is_some_and(|it| it.element.is_none() || it.dimensions.is_empty())
        };
        let place = |position: &usize| all.buffers.iter().position(|buffer| buffer.0 == *position);
        let buffers = Vec::from_iter(export.resources.iter().filter(is_listed).filter_map(place));
        let symbol = c_string(&export.symbol);
        let desc = FunctionDesc {
            version: codes::version(export.stage.unwrap_or(Stage::Library), library.shader_model),
            constant_buffers: buffers.len() as u32,
            bound_resources: export.resources.len() as u32,
            required_feature_flags: codes::requirements(export.features, &export.state),
            name: symbol.as_c_str().into(),
            ..FunctionDesc::default()
        };
        Self { desc: Some(desc), symbol, all: all.clone(), bindings: export.resources.clone(), buffers }
    }

    fn describe(&self, out: Out<FunctionDesc>) -> Status {
        let desc = self.desc.ok_or(HResult::FAIL)?;
        out.or(HResult::POINTER)?.put(desc)
    }

    fn binding(&self, index: u32, out: Out<InputBindDesc>) -> Status {
        HResult::FAIL.unless(self.desc.is_some())?;
        self.all.binding(self.bindings.get(index as usize).copied(), out)
    }

    fn binding_named(&self, name: NarrowStr, out: Out<InputBindDesc>) -> Status {
        HResult::FAIL.unless(self.desc.is_some())?;
        self.all.binding_named(name, out)
    }
}

/// DXIL's reflection knows nothing of parameters.
struct Parameter;

static NO_PARAMETER: LazyLock<Arc<Object<Parameter>>> = LazyLock::new(|| Object::new(Parameter));

impl Class for Parameter {
    const INTERFACES: &[Interface] = &[methods![|_: &Self, _desc: Memory| HResult::FAIL]];
}
