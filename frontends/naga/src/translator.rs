//! The state of one translation, and the values that it has made.

use std::{borrow::Cow, sync::Arc};

use dixel_ir::{Builder, Code, Function, Literal, Module, Numeric, Result, Scalar, SourceType, Type, Value, bail};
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
        }
    }

    fn finish(mut self, translate: impl FnOnce(&mut Self) -> Result<()>) -> Result<Module> {
        // naga has found the module valid, so what fails here is something that dixel lacks.
        let outcome = translate(&mut self).map_err(|error| error.or_code(Code::Unsupported));
        self.b.placed(outcome)?;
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

    /// The shape of a scalar, vector or matrix.
    pub fn shape(&self, value: Value) -> Result<Numeric> {
        match self.b.type_of(value).and_then(Type::numeric) {
            Some(numeric) => Ok(numeric),
            None => bail!("expected a scalar, vector or matrix"),
        }
    }

    /// `value` in a shape: itself if it has one, or copies of it if it is a scalar.
    pub fn spread(&mut self, value: Value, shape: Numeric) -> Result<Value> {
        match self.shape(value)? {
            own if own.scalars() == 1 && shape.scalars() > 1 => self.b.construct(shape.of(own.scalar), &[value]),
            _ => Ok(value),
        }
    }

    /// A constant in every component of a type.
    pub fn filled(&mut self, shape: Numeric, number: impl Into<f64>) -> Result<Value> {
        self.spread(Literal::nearest(shape.scalar, number.into()).into(), shape)
    }

    /// A constant of the type of `like`.
    pub fn like(&mut self, like: Value, number: impl Into<f64>) -> Result<Value> {
        self.filled(self.shape(like)?, number)
    }

    /// Converts each component, if it is not a `scalar` already.
    pub fn cast(&mut self, value: Value, scalar: Scalar) -> Result<Value> {
        match self.shape(value)? {
            own if own.scalar == scalar => Ok(value),
            own => self.b.convert(own.of(scalar), value),
        }
    }

    /// Runs `then` inside an `if`.
    pub fn when(&mut self, condition: Value, then: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.b.begin_if(condition)?;
        then(self)?;
        self.b.end()
    }

    /// A variable that starts with `value`.
    pub fn variable(&mut self, ty: Type, value: impl Into<Value>) -> Result<Value> {
        let pointer = self.b.variable(ty)?;
        self.b.store(pointer, value).map(|()| pointer)
    }

    /// Runs `body` for `first`, `first + step` and so on, while that is below `end`.
    pub fn for_each(
        &mut self,
        first: Value,
        end: Value,
        step: u32,
        body: impl FnOnce(&mut Self, Value) -> Result<()>,
    ) -> Result<()> {
        let counter = self.variable(Type::U32, first)?;
        self.b.begin_loop()?;
        let index = self.b.load(counter)?;
        let is_done = self.b.greater_equal(index, end)?;
        self.when(is_done, |it| it.b.break_())?;
        body(self, index)?;
        let next = self.b.add(index, step)?;
        self.b.store(counter, next)?;
        self.b.end()
    }
}
