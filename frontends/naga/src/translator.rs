//! The state of one translation, and functions.

use dixel_ir::{Builder, Function, Literal, Module, Numeric, Result, Scalar, Space, Type, Value, bail};
use dixel_spec::triple::Target;
use naga::{
    Expression, Handle, Statement, TypeInner,
    valid::{FunctionInfo, ModuleInfo},
};
use rustc_hash::FxHashMap;

use crate::{Options, buffers::BufferPointer, external::External, globals::Declared, limits::for_each_block, rays::Query};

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
pub fn name_or(name: Option<&str>, fallback: &str) -> String {
    name.filter(|name| !name.is_empty()).unwrap_or(fallback).replace(char::is_control, "_")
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
        for handle in callees(module, &self.entry.function) {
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
        let types =
            function.arguments.iter().map(|argument| self.parameter_types(argument.ty)).collect::<Result<Vec<_>>>()?;
        let result = function.result.as_ref().map(|result| self.ty(result.ty)).transpose()?;
        let id = self.b.begin_function(
            &name_or(function.name.as_deref(), "function"),
            &types.concat(),
            result.unwrap_or(Type::VOID),
        )?;

        let (mut arguments, mut next) = (Vec::new(), 0);
        for types in &types {
            let values = (next..next + types.len()).map(|index| self.b.parameter(index)).collect::<Result<Vec<_>>>()?;
            next += types.len();
            arguments.push(match values[..] {
                [query, state] => Term::Query(Query { query, state }),
                [y, u, v, params] => Term::External(External { planes: [y, u, v], params }),
                _ => Term::Value(values[0]),
            });
        }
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

    fn parameter_types(&mut self, ty: Handle<naga::Type>) -> Result<Vec<Type>> {
        Ok(match self.module.types[ty].inner {
            TypeInner::Pointer { base, .. } if matches!(self.module.types[base].inner, TypeInner::RayQuery { .. }) => {
                vec![Type::RAY_QUERY, self.b.pointer_type(Type::U32, Space::Local)?]
            }
            TypeInner::Image { class: naga::ImageClass::External, .. } => {
                External::TYPES.into_iter().map(|ty| self.b.handle_type(ty)).collect::<Result<_>>()?
            }
            _ => vec![self.ty(ty)?],
        })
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
fn callees(module: &naga::Module, root: &naga::Function) -> impl Iterator<Item = Handle<naga::Function>> + use<> {
    let (mut found, mut blocks) = (std::collections::BTreeSet::new(), vec![&root.body]);
    while let Some(block) = blocks.pop() {
        for statement in block {
            match *statement {
                Statement::Call { function, .. } if found.insert(function) => blocks.push(&module.functions[function].body),
                _ => for_each_block(statement, |inner| blocks.push(inner)),
            }
        }
    }
    found.into_iter()
}
