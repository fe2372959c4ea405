//! Functions, their parameters and their variables.

use std::collections::BTreeSet;

use dixel_ir::{Function, Result, Space, Type, Value, bail};
use naga::{
    AddressSpace, Arena, Expression, GlobalVariable, Handle, Statement, TypeInner, proc::TypeResolution,
    valid::FunctionInfo,
};

use crate::{
    debug,
    external::External,
    limits::for_each_block,
    rays::Query,
    translator::{Term, Translator, name_or},
};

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

impl<'a> Translator<'a> {
    pub(super) fn reached_functions(&mut self, entry_info: &'a FunctionInfo) -> Result<()> {
        let module = self.module;
        let callees = callees(module, &self.entry().function);
        let expressions = callees.iter().map(|&handle| module.functions[handle].expressions.len());
        self.b.reserve(2 * (expressions.sum::<usize>() + self.entry().function.expressions.len()) + 64);
        callees.into_iter().try_for_each(|handle| self.define_function(handle))?;
        self.at(self.entry_place());
        let body = self.translate_function(&self.entry().function, entry_info)?;
        self.entry_point(body, entry_info)
    }

    pub(super) fn all_functions(&mut self) -> Result<()> {
        let module = self.module;
        for (handle, global) in module.global_variables.iter() {
            if module.functions.iter().any(|(function, _)| !self.module_info[function][handle].is_empty()) {
                self.at(module.global_variables.get_span(handle));
                self.define_initializer(handle, global)?;
            }
        }
        module.functions.iter().try_for_each(|(handle, _)| self.define_function(handle))
    }

    /// With no entry point to do it, a function of its own gives a private variable its first value.
    fn define_initializer(&mut self, handle: Handle<GlobalVariable>, global: &GlobalVariable) -> Result<()> {
        let name = name_or(global.name.as_deref(), "global");
        match global.space {
            AddressSpace::Private => {}
            AddressSpace::WorkGroup if self.options.zero_initialize_workgroup_memory => {
                bail!("only an entry point can zero `{name}`; turn off the zeroing of workgroup memory")
            }
            AddressSpace::TaskPayload => bail!("only an entry point can have the task payload `{name}`"),
            _ => return Ok(()),
        }
        let Term::Value(pointer) = self.global(handle)? else { return Ok(()) };
        let function = self.b.begin_function(&format!("{name}.initializer"), &[], Type::VOID)?;
        self.initialize(pointer, global.init.map(|init| (&self.module.global_expressions, init)))?;
        self.b.end()?;
        self.b.set_initializer(pointer, function)
    }

    fn define_function(&mut self, handle: Handle<naga::Function>) -> Result<()> {
        self.at(self.module.functions.get_span(handle));
        let function = self.translate_function(&self.module.functions[handle], &self.module_info[handle])?;
        self.functions.insert(handle, function);
        Ok(())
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
        self.name_function()?;
        self.undeclared.clear();
        let locals = function.local_variables.iter();
        let locals = locals.map(|(handle, local)| self.local(local, function.local_variables.get_span(handle)));
        let locals = locals.collect::<Result<Vec<_>>>()?;
        self.undeclared.reverse();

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
            if !matches!(term, Term::Pending) {
                self.show_expression(handle)?;
            }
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
            && self.inner(pointer).pointer_space() == Some(AddressSpace::Private)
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

    fn local(&mut self, local: &naga::LocalVariable, span: naga::Span) -> Result<Term> {
        if let TypeInner::RayQuery { .. } = self.module.types[local.ty].inner {
            return self.new_query().map(Term::Query);
        }
        let pointer = self.ty(local.ty).and_then(|ty| self.b.variable(ty));
        let pointer = pointer.map_err(|error| error.at(debug::place(span)))?;
        self.name_variable(pointer, local.name.as_deref(), span, &TypeResolution::Handle(local.ty), None)?;
        if local.init.is_some() && !self.target.optimizes() {
            self.undeclared.push((span, pointer));
        }
        self.initialize(pointer, local.init.map(|init| (&self.function.expressions, init)))?;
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

    /// Stores a variable's initialiser, or zero.
    pub fn initialize(&mut self, pointer: Value, init: Option<(&Arena<Expression>, Handle<Expression>)>) -> Result<()> {
        match init.filter(|&(arena, init)| !matches!(arena[init], Expression::ZeroValue(_))) {
            Some((arena, init)) => self.constant(arena, init).and_then(|value| self.b.store(pointer, value)),
            None => self.b.clear(pointer, None),
        }
    }
}
