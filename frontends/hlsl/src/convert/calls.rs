//! Defining and calling functions.
//!
//! Most become functions of the IR, which inlines them. A call is expanded here instead if a parameter must stand for
//! something that the IR cannot point to, such as an element of a buffer or a stage input.

use dixel_ir::{Function, Result, Space, Type, Value, ensure};

use super::{
    Converter,
    expressions::NOTHING,
    place::{Home, Place},
    statements::Exit,
};
use crate::{
    arena::List,
    modifiers::Modifiers,
    token::Span,
    tree::{ExprId, ExprKind, FunctionId, Local, LocalId, Statement},
    types::{ObjectKind, Ty},
};

/// An argument that has been evaluated.
pub struct Argument {
    /// What the parameter stands for.
    pub passed: Place,
    /// Where that is copied after the call, and whether precisely.
    pub copied_to: Option<(Place, bool)>,
}

impl Argument {
    pub fn plain(passed: Place) -> Self {
        Self { passed, copied_to: None }
    }
}

impl Converter<'_> {
    /// Whether the callee changes the argument. A method that leaves its object alone does not.
    fn is_written(&self, parameter: &Local) -> bool {
        parameter.modifiers.contains(Modifiers::OUT)
            && (parameter.is_assigned || parameter.name != crate::symbol::sym::THIS)
    }

    pub(super) fn is_by_pointer(&self, parameter: LocalId) -> bool {
        let parameter = &self.program.locals[parameter];
        self.is_written(parameter) || self.types.census(parameter.ty).has_arrays || self.may_be_overlapped(parameter)
    }

    /// Whether a parameter is a method's object, which the method may also reach as a global or an `out` argument.
    fn may_be_overlapped(&self, parameter: &Local) -> bool {
        let Some(method) = parameter.function.filter(|_| parameter.name == crate::symbol::sym::THIS) else {
            return false;
        };
        let others = &self.program.functions[method].parameters[1..];
        let has_output = others.iter().any(|&other| self.program.locals[other].modifiers.contains(Modifiers::OUT));
        has_output || self.reach.uses_mutable_globals(method)
    }

    pub(super) fn parameter_type(&mut self, ty: Ty, is_by_pointer: bool) -> Result<Type> {
        if self.types.as_object(ty).is_some_and(|object| object.kind == ObjectKind::RayQuery) {
            return Ok(Type::RAY_QUERY);
        }
        let data = self.ty(ty)?;
        if is_by_pointer { self.b.pointer_type(data, Space::Local) } else { Ok(data) }
    }

    /// The place of a parameter of the IR's current function.
    pub(super) fn received(&self, position: usize, ty: Ty, is_by_pointer: bool) -> Result<Place> {
        let value = self.b.parameter(position)?;
        Ok(Place::new(ty, if is_by_pointer { Home::Pointer(value, Space::Local) } else { Home::Value(value) }))
    }

    pub(super) fn begin_definition(&mut self, id: FunctionId) -> Result<Function> {
        let (function, locals) = (&self.program.functions[id], &self.program.locals);
        let types = function.parameters.iter().map(|&it| self.parameter_type(locals[it].ty, self.is_by_pointer(it)));
        let (types, result) = (types.collect::<Result<Vec<_>>>()?, self.ty(function.result)?);
        self.b.begin_function(&self.symbols[function.name], &types, result)
    }

    pub(super) fn define(&mut self, id: FunctionId) -> Result<()> {
        let (function, locals) = (&self.program.functions[id], &self.program.locals);
        self.at(function.span);
        if function.body.is_none() {
            return self.import(id);
        }
        if function.parameters.iter().any(|&parameter| self.reach.needs_place[parameter]) {
            return Ok(());
        }
        let defined = self.begin_definition(id)?;
        for (position, &parameter) in function.parameters.iter().enumerate() {
            let place = self.received(position, locals[parameter].ty, self.is_by_pointer(parameter))?;
            self.bind(parameter, place)?;
        }
        self.body(id, &Exit::Return)?;
        // The checker has seen to it that this is never reached, in ways that the IR does not follow.
        if !function.result.is_void() && !matches!(self.program.body(id), [.., (Statement::Return(_), _)]) {
            let value = self.undefined(function.result)?;
            self.b.return_(Some(value))?;
        }
        self.functions[id] = Some(defined);
        self.b.end()
    }

    /// An `in` parameter that the callee assigns is its own copy.
    fn bind(&mut self, id: LocalId, place: Place) -> Result<()> {
        let parameter = &self.program.locals[id];
        let is_precise = parameter.modifiers.contains(Modifiers::PRECISE);
        let is_copied = (parameter.is_assigned || is_precise) && !parameter.modifiers.contains(Modifiers::OUT);
        let is_query = self.types.as_object(place.ty).is_some_and(|object| object.family().is_none());
        self.locals[id] = Some(match is_copied && !is_query && !parameter.needs_place {
            true => {
                self.load(&place).and_then(|value| self.precisely(is_precise, |this| this.spilled(place.ty, value)))?
            }
            false => place,
        });
        Ok(())
    }

    pub(super) fn call(&mut self, callee: FunctionId, arguments: List<ExprId>, span: Span) -> Result<Value> {
        let (function, expressions) = (&self.program.functions[callee], &self.program[arguments]);
        // As in DXC, an object is evaluated first and the arguments last to first.
        let skipped = usize::from(function.has_this());
        let mut arguments = Vec::with_capacity(expressions.len());
        for position in (0..skipped).chain((skipped..expressions.len()).rev()) {
            arguments.push(self.argument(callee, expressions, position)?);
        }
        arguments[skipped..].reverse();
        self.at(span);
        self.invoke(callee, arguments, false)
    }

    /// Whether DXC lets the callee write an argument directly. It does for the first one with an address in each
    /// local variable, whatever else overlaps it, unless the callee reads it though it is only `out`.
    fn is_passed_in_place(&self, callee: FunctionId, arguments: &[ExprId], position: usize) -> bool {
        let (program, function) = (self.program, &self.program.functions[callee]);
        let parameters = &function.parameters;
        let Some(variable) = program.root_local(arguments[position]) else { return false };
        let claims = |&other: &usize| {
            program.root_local(arguments[other]) == Some(variable)
                && self.is_by_pointer(parameters[other])
                && self.has_plain_address(arguments[other])
        };
        let parameter = &program.locals[parameters[position]];
        if parameter.reads > 0 && !parameter.modifiers.contains(Modifiers::IN) {
            return false;
        }
        (usize::from(function.has_this())..=position).find(claims) == Some(position)
    }

    /// Whether DXC finds the variable beneath an argument. A swizzle hides it, and so does the cast to a base.
    fn has_plain_address(&self, argument: ExprId) -> bool {
        let program = self.program;
        let is_base = |id: ExprId| match program[id].kind {
            ExprKind::Field(whole, position) if let Ty::Struct(owner) = program[whole].ty => {
                self.types.structs[owner].fields[position as usize].is_base()
            }
            _ => false,
        };
        let mut path = std::iter::successors(Some(argument), |&part| program.container(part));
        !matches!(program[argument].kind, ExprKind::Swizzle(..)) && !path.any(is_base)
    }

    /// Whether nothing else can change or see the variable beneath an argument during the call.
    fn is_unshared(&self, callee: FunctionId, arguments: &[ExprId], position: usize) -> bool {
        let (program, parameters) = (self.program, &self.program.functions[callee].parameters);
        let is_written = |position: usize| self.is_written(&program.locals[parameters[position]]);
        match program[program.root(arguments[position])].kind {
            ExprKind::Local(local) => !(0..arguments.len()).any(|other| {
                let is_same = other != position && program.root_local(arguments[other]) == Some(local);
                is_same && self.is_by_pointer(parameters[other]) && (is_written(other) || is_written(position))
            }),
            ExprKind::Global(global) => !program.globals[global].is_assigned,
            _ => false,
        }
    }

    fn argument(&mut self, callee: FunctionId, arguments: &[ExprId], position: usize) -> Result<Argument> {
        let (function, expression) = (&self.program.functions[callee], arguments[position]);
        let (id, place) = (function.parameters[position], self.place(expression)?);
        let (parameter, is_object) = (&self.program.locals[id], position == 0 && function.has_this());
        let is_open = self.types.innermost(parameter.ty).1.is_none();
        let (is_local, is_outside) = match place.home {
            Home::Pointer(_, Space::Local) => (true, false),
            Home::Value(_) | Home::Part(..) | Home::Texel(_) => (false, false),
            _ => (false, function.body.is_some()),
        };
        let stands_as_it_is = match self.is_written(parameter) {
            _ if !is_open && !self.types.same(place.ty, parameter.ty) => false,
            // The copy back is what makes the callee's work precise.
            true if is_local && self.is_precise(expression) => false,
            true if is_local && self.is_passed_in_place(callee, arguments, position) => true,
            _ if is_local => self.is_by_pointer(id) && (is_object || self.is_unshared(callee, arguments, position)),
            _ if self.reach.needs_place[id] => {
                is_outside || matches!(place.whole().home, Home::Port(_) | Home::Texel(_))
            }
            // Copying all of a struct or array back would overwrite what other threads have written.
            true => is_outside && place.ty.is_aggregate() && !place.is_fixed(),
            // A barrier in a method may show it other threads' writes to its object.
            false if is_object && is_outside && place.is_shared_by_threads() => true,
            false => is_outside && self.is_by_pointer(id) && (is_object || place.is_fixed()),
        };
        if stands_as_it_is {
            return Ok(Argument::plain(place));
        }
        let ty = if is_open { place.ty } else { parameter.ty };
        let value = match parameter.modifiers.contains(Modifiers::IN) {
            true => Some(self.load(&place).and_then(|value| self.convert(value, place.ty, ty))?),
            false => None,
        };
        let passed = match value {
            Some(value) if self.is_by_pointer(id) => self.spilled(ty, value)?,
            Some(value) => Place::new(ty, Home::Value(value)),
            None => self.variable(ty)?,
        };
        let is_kept =
            self.is_written(parameter) && !(is_object && (place.is_fixed() || matches!(place.home, Home::Value(_))));
        Ok(Argument { passed, copied_to: is_kept.then(|| (place, self.is_precise(expression))) })
    }

    /// `is_last` says that nothing follows the call in the IR's function.
    pub(super) fn invoke(&mut self, callee: FunctionId, arguments: Vec<Argument>, is_last: bool) -> Result<Value> {
        let (parameters, span) = (&self.program.functions[callee].parameters, self.span);
        let fits = |(argument, &parameter): (&Argument, &LocalId)| match argument.passed.home {
            Home::Pointer(_, space) => space == Space::Local,
            _ => !self.is_by_pointer(parameter) && !argument.passed.is_shared_by_threads(),
        };
        let result = match self.functions[callee].filter(|_| arguments.iter().zip(parameters).all(fits)) {
            Some(function) => {
                let values =
                    arguments.iter().zip(parameters).map(|(argument, &parameter)| match argument.passed.home {
                        Home::Pointer(pointer, _) if self.is_by_pointer(parameter) => Ok(pointer),
                        _ => self.load(&argument.passed),
                    });
                let values = values.collect::<Result<Vec<_>>>()?;
                self.b.call(function, &values)?
            }
            None => {
                let is_last = is_last && arguments.iter().all(|argument| argument.copied_to.is_none());
                self.nested(|this| this.expand(callee, &arguments, is_last))?
            }
        };
        self.at(span);
        for Argument { passed, copied_to } in arguments {
            let Some((target, is_precise)) = copied_to else { continue };
            let value = self.load(&passed)?;
            let value = self.convert(value, passed.ty, target.ty)?;
            self.precisely(is_precise, |this| this.store(&target, value))?;
        }
        Ok(result)
    }

    fn expand(&mut self, callee: FunctionId, arguments: &[Argument], is_last: bool) -> Result<Value> {
        let function = &self.program.functions[callee];
        let (name, body) = (&self.symbols[function.name], self.program.body(callee));
        ensure!(function.body.is_some(), "`{name}` cannot take these arguments from another library");
        for (&parameter, argument) in function.parameters.iter().zip(arguments) {
            self.bind(parameter, argument.passed.clone())?;
        }
        if is_last && function.result.is_void() {
            return self.body(callee, &Exit::Return).map(|()| NOTHING);
        }
        let result = (!function.result.is_void()).then(|| self.variable(function.result)).transpose()?;
        let returns_early = body.iter().rev().skip(1).any(|(statement, _)| matches!(statement, Statement::Return(_)));
        let has_returned = returns_early.then(|| self.b.variable(Type::BOOL)).transpose()?;
        if let Some(flag) = has_returned {
            self.b.store(flag, false)?;
            self.b.begin_loop()?;
        }
        self.body(callee, &Exit::Break { result: result.clone(), has_returned })?;
        if returns_early {
            self.b.break_()?;
            self.b.end()?;
        }
        result.map_or(Ok(NOTHING), |result| self.load(&result))
    }
}
