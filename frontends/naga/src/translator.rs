//! The state of one translation, and the values that it has made.

use std::{borrow::Cow, sync::Arc};

use dixel_ir::{Builder, Building, Code, Function, Module, Result, SourceType, Type, Value, bail, vulkan};
use dixel_spec::triple::Target;
use naga::{
    Expression, Handle, TypeInner,
    valid::{FunctionInfo, ModuleInfo},
};
use rustc_hash::FxHashMap;

use crate::{Options, buffers::BufferPointer, external::External, globals::Declared, rays::Query};

/// What an expression stands for.
#[derive(Clone, Copy)]
pub enum Term {
    /// A value, a handle, or a pointer to a variable.
    Value(Value),
    Buffer(BufferPointer),
    BindingArray(Handle<naga::GlobalVariable>),
    External(External),
    Query(Query),
    /// Not evaluated yet.
    Pending,
}

pub struct Translator<'a> {
    pub module: &'a naga::Module,
    pub module_info: &'a ModuleInfo,
    /// A module of plain functions has none.
    entry: Option<&'a naga::EntryPoint>,
    pub target: Target,
    pub options: &'a Options,
    pub b: Builder,
    pub types: Vec<Option<Type>>,
    pub declared: Declared,
    pub functions: FxHashMap<Handle<naga::Function>, Function>,
    /// The function being translated, and its expressions so far.
    pub function: &'a naga::Function,
    pub info: &'a FunctionInfo,
    pub terms: Vec<Term>,
    /// Without optimisation, its variables whose declarations are yet to be passed, the next last.
    pub undeclared: Vec<(naga::Span, Value)>,
    pub source_types: FxHashMap<Handle<naga::Type>, Arc<SourceType>>,
    pub vulkan: vulkan::Interface,
}

/// A name that DXIL can hold. SPIR-V's may be missing, empty or anything else.
pub fn name_or<'a>(name: Option<&'a str>, fallback: &'a str) -> Cow<'a, str> {
    let name = name.filter(|name| !name.is_empty()).unwrap_or(fallback);
    if name.bytes().all(|byte| byte.is_ascii_graphic()) {
        name.into()
    } else {
        name.replace(char::is_control, "_").into()
    }
}

impl Building for Translator<'_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.b
    }
}

impl<'a> Translator<'a> {
    /// The entry point with this index, and what it reaches.
    pub fn shader(
        module: &'a naga::Module,
        module_info: &'a ModuleInfo,
        index: usize,
        target: Target,
        options: &'a Options,
    ) -> Result<Module> {
        let (entry, info) = (&module.entry_points[index], module_info.get_entry_point(index));
        let translator = Self::new(module, module_info, (&entry.function, info), target, options);
        Self { entry: Some(entry), ..translator }.finish(|it| it.reached_functions(info))
    }

    /// Every function but the entry points.
    pub fn plain_functions(
        module: &'a naga::Module,
        module_info: &'a ModuleInfo,
        target: Target,
        options: &'a Options,
    ) -> Result<Module> {
        let Some((handle, first)) = module.functions.iter().next() else { return Builder::new().finish() };
        Self::new(module, module_info, (first, &module_info[handle]), target, options).finish(Self::all_functions)
    }

    fn new(
        module: &'a naga::Module,
        module_info: &'a ModuleInfo,
        (function, info): (&'a naga::Function, &'a FunctionInfo),
        target: Target,
        options: &'a Options,
    ) -> Self {
        Self {
            module,
            module_info,
            entry: None,
            target,
            options,
            b: Builder::new(),
            types: vec![None; module.types.len()],
            declared: Declared::default(),
            functions: FxHashMap::default(),
            function,
            info,
            terms: Vec::new(),
            undeclared: Vec::new(),
            source_types: FxHashMap::default(),
            vulkan: vulkan::Interface::default(),
        }
    }

    fn finish(mut self, translate: impl FnOnce(&mut Self) -> Result<()>) -> Result<Module> {
        // naga has found the module valid, so what fails here is something that dixel lacks.
        let outcome = translate(&mut self).map_err(|error| error.or_code(Code::Unsupported));
        self.b.placed(outcome)?;
        if self.is_for_vulkan() {
            self.b.set_vulkan_interface(self.vulkan);
        }
        self.b.finish()
    }

    pub fn entry(&self) -> &'a naga::EntryPoint {
        self.entry.expect("only the interface of an entry point asks for it")
    }

    pub fn has_stage(&self, stage: naga::ShaderStage) -> bool {
        self.entry.is_some_and(|entry| entry.stage == stage)
    }

    /// Notes where what follows comes from, if naga knows.
    pub fn at(&mut self, span: naga::Span) {
        if let Some(range) = span.to_range() {
            self.b.set_span(range);
        }
    }

    pub fn value(&self, handle: Handle<Expression>) -> Result<Value> {
        match self.terms[handle.index()] {
            Term::Value(value) => Ok(value),
            Term::Pending => bail!("an expression is used before it is evaluated"),
            _ => bail!("a buffer, binding array, external texture or ray query cannot be used as a value here"),
        }
    }

    pub fn optional(&self, handle: Option<Handle<Expression>>) -> Result<Option<Value>> {
        handle.map(|handle| self.value(handle)).transpose()
    }

    pub fn inner(&self, handle: Handle<Expression>) -> &'a TypeInner {
        self.info[handle].ty.inner_with(&self.module.types)
    }
}
