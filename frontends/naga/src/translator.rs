//! The state of one translation, and functions.

use std::{borrow::Cow, collections::BTreeSet};

use dixel_ir::{Builder, Function, Literal, Module, Numeric, Result, Scalar, Space, Type, Value, bail};
use dixel_spec::triple::Target;
use naga::{
    Expression, Handle, Statement, TypeInner,
    valid::{FunctionInfo, ModuleInfo},
};
use rustc_hash::FxHashMap;

use crate::{
    Options, buffers::BufferPointer, external::External, globals::Declared, limits::for_each_block, rays::Query,
};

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
    module_info: &'a ModuleInfo,
    pub entry: &'a naga::EntryPoint,
    pub entry_info: &'a FunctionInfo,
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
    pub fn new(
        module: &'a naga::Module,
        module_info: &'a ModuleInfo,
        index: usize,
        target: Target,
        options: &'a Options,
    ) -> Self {
        let (entry, entry_info) = (&module.entry_points[index], module_info.get_entry_point(index));
        Self {
            module,
            module_info,
            entry,
            entry_info,
            target,
            options,
            b: Builder::new(),
            types: vec![None; module.types.len()],
            declared: Declared::default(),
            functions: FxHashMap::default(),
            function: &entry.function,
            info: entry_info,
            terms: Vec::new(),
        }
    }

    pub fn finish(mut self) -> Result<Module> {
        let outcome = self.all_functions();
        self.b.placed(outcome)?;
        self.b.finish()
    }

    fn all_functions(&mut self) -> Result<()> {
        let (module, module_info) = (self.module, self.module_info);
        let callees = callees(module, &self.entry.function);
        let expressions = callees.iter().map(|&handle| module.functions[handle].expressions.len());
        self.b.reserve(2 * (expressions.sum::<usize>() + self.entry.function.expressions.len()) + 64);
        for handle in callees {
            self.at(module.functions.get_span(handle));
            let function = self.translate_function(&module.functions[handle], &module_info[handle])?;
            self.functions.insert(handle, function);
        }
        let body = self.translate_function(&self.entry.function, self.entry_info)?;
        self.entry_point(body)
    }

    /// Notes where what follows comes from, if naga knows.
    pub fn at(&mut self, span: naga::Span) {
        if let Some(range) = span.to_range() {
            self.b.set_span(range);
        }
    }

    fn translate_function(&mut self, function: &'a naga::Function, info: &'a FunctionInfo) -> Result<Function> {
        (self.function, self.info) = (function, info);
        let (mut types, mut ends) = (Vec::new(), Vec::with_capacity(function.arguments.len()));
        for argument in &function.arguments {
            self.add_parameter_types(argument.ty, &mut types)?;
            ends.push(types.len());
        }
        let result = function.result.as_ref().map(|result| self.ty(result.ty)).transpose()?;
        let id = self.b.begin_function(
            &name_or(function.name.as_deref(), "function"),
            &types,
            result.unwrap_or(Type::VOID),
        )?;

        let mut next = 0;
        let arguments = ends.into_iter().map(|end| {
            let start = std::mem::replace(&mut next, end);
            let at = |offset| self.b.parameter(start + offset);
            Ok(match end - start {
                2 => Term::Query(Query { query: at(0)?, state: at(1)? }),
                4 => Term::External(External { planes: [at(0)?, at(1)?, at(2)?], params: at(3)? }),
                _ => Term::Value(at(0)?),
            })
        });
        let arguments = arguments.collect::<Result<Vec<_>>>()?;
        let locals = function.local_variables.iter().map(|(handle, local)| {
            self.at(function.local_variables.get_span(handle));
            self.local(local)
        });
        let locals = locals.collect::<Result<Vec<_>>>()?;

        self.terms.clear();
        for (handle, expression) in function.expressions.iter() {
            let term = match *expression {
                Expression::FunctionArgument(index) => arguments[index as usize],
                Expression::LocalVariable(local) => locals[local.index()],
                _ if expression.needs_pre_emit() => self.expression(handle)?,
                // naga's GLSL and SPIR-V readers emit no statement for some parts of their interface variables.
                Expression::AccessIndex { base, .. } if self.is_in_private_variable(base) => self.expression(handle)?,
                _ => Term::Pending,
            };
            self.terms.push(term);
        }
        self.block(&function.body)?;
        if let Some(result) = result {
            // naga has proved this unreachable, or it follows a `discard`.
            let zero = self.b.zero(result)?;
            self.b.return_(Some(zero))?;
        }
        self.b.end()?;
        Ok(id)
    }

    fn is_in_private_variable(&self, pointer: Handle<Expression>) -> bool {
        matches!(self.terms[pointer.index()], Term::Value(_))
            && self.inner(pointer).pointer_space() == Some(naga::AddressSpace::Private)
    }

    fn add_parameter_types(&mut self, ty: Handle<naga::Type>, types: &mut Vec<Type>) -> Result<()> {
        match self.module.types[ty].inner {
            TypeInner::Pointer { base, .. } if matches!(self.module.types[base].inner, TypeInner::RayQuery { .. }) => {
                types.extend([Type::RAY_QUERY, self.b.pointer_type(Type::U32, Space::Local)?]);
            }
            TypeInner::Image { class: naga::ImageClass::External, .. } => {
                for part in External::TYPES {
                    types.push(self.b.handle_type(part)?);
                }
            }
            _ => types.push(self.ty(ty)?),
        }
        Ok(())
    }

    fn local(&mut self, local: &naga::LocalVariable) -> Result<Term> {
        if let TypeInner::RayQuery { .. } = self.module.types[local.ty].inner {
            return self.new_query().map(Term::Query);
        }
        let ty = self.ty(local.ty)?;
        let pointer = self.b.variable(ty)?;
        self.initialize(pointer, local.ty, local.init.map(|init| (&self.function.expressions, init)))?;
        Ok(Term::Value(pointer))
    }

    pub fn arguments(&self, handles: &[Handle<Expression>]) -> Result<Vec<Value>> {
        let mut values = Vec::with_capacity(handles.len());
        for &handle in handles {
            match self.terms[handle.index()] {
                Term::Query(Query { query, state }) => values.extend([query, state]),
                Term::External(External { planes, params }) => values.extend(planes.into_iter().chain([params])),
                _ => values.push(self.value(handle)?),
            }
        }
        Ok(values)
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

/// The functions that `root` reaches, callees first.
fn callees(module: &naga::Module, root: &naga::Function) -> BTreeSet<Handle<naga::Function>> {
    let (mut found, mut blocks) = (BTreeSet::new(), vec![&root.body]);
    while let Some(block) = blocks.pop() {
        for statement in block {
            match *statement {
                Statement::Call { function, .. } if found.insert(function) => {
                    blocks.push(&module.functions[function].body)
                }
                _ => for_each_block(statement, |inner| blocks.push(inner)),
            }
        }
    }
    found
}
