//! Defining and calling functions.
//!
//! Each becomes a function of the IR that takes values and local pointers. Arguments that are neither call for a
//! [version of their own](super::specialise).

use dixel_ir::{Function, Result, Space, Type, Value};

use super::{
    Converter,
    arguments::Argument,
    place::{Home, Place},
};
use crate::{
    arena::List,
    modifiers::Modifiers,
    token::Span,
    tree::{ExprId, FunctionId, LocalId, Statement},
    types::Ty,
};

impl Converter<'_> {
    pub(super) fn parameter_type(&mut self, ty: Ty, is_by_pointer: bool) -> Result<Type> {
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
        self.b.begin_function(&self.function_name(id, false), &types, result)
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
        self.begin_definition(id)?;
        for (position, &parameter) in function.parameters.iter().enumerate() {
            let place = self.received(position, locals[parameter].ty, self.is_by_pointer(parameter))?;
            self.bind(parameter, place)?;
        }
        self.functions[id] = Some(self.end_definition(id)?);
        if self.is_outlined(id) {
            self.outline(id)?;
        }
        Ok(())
    }

    /// Converts the body of a function whose parameters are bound.
    pub(super) fn end_definition(&mut self, id: FunctionId) -> Result<Function> {
        let function = &self.program.functions[id];
        self.name_function(id)?;
        self.body(id)?;
        self.at(function.end);
        // The checker has seen to it that this is never reached, in ways that the IR does not follow.
        if !function.result.is_void() && !matches!(self.program.body(id), [.., (Statement::Return(_), _)]) {
            let value = self.undefined(function.result)?;
            self.b.return_(Some(value))?;
        }
        self.b.end_function()
    }

    /// An `in` parameter that the callee assigns is its own copy.
    pub(super) fn bind(&mut self, id: LocalId, place: Place) -> Result<()> {
        let parameter = &self.program.locals[id];
        let is_precise = parameter.modifiers.contains(Modifiers::PRECISE);
        let is_copied = (parameter.is_assigned || is_precise) && !parameter.modifiers.contains(Modifiers::OUT);
        let is_port = self.types.as_object(place.ty).is_some_and(|object| object.is_port());
        let span = self.span;
        self.at(parameter.span);
        self.locals[id] = Some(if is_copied && !is_port && !parameter.needs_place {
            let (value, copy) = (self.load(&place)?, self.variable(place.ty)?);
            self.name_local(id, place.ty, copy.operand())?;
            self.precisely(is_precise, |this| this.store(&copy, value))?;
            copy
        } else {
            if self.shows_variables() {
                self.show_local(id, &place)?;
            }
            place
        });
        self.at(span);
        Ok(())
    }

    pub(super) fn call(&mut self, callee: FunctionId, arguments: List<ExprId>, span: Span) -> Result<Value> {
        let arguments = self.arguments(callee, &self.program[arguments])?;
        self.at(span);
        self.invoke(callee, arguments)
    }

    pub(super) fn invoke(&mut self, callee: FunctionId, arguments: Vec<Argument>) -> Result<Value> {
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
            None => self.call_specialised(callee, &arguments)?,
        };
        self.at(span);
        for Argument { passed, copied_to } in arguments {
            let Some((target, is_precise)) = copied_to else { continue };
            if passed.ty.is_aggregate() && self.types.same(passed.ty, target.ty) {
                self.copy(&target, &passed, is_precise)?;
                continue;
            }
            let value = self.load(&passed)?;
            let value = self.convert(value, passed.ty, target.ty)?;
            self.precisely(is_precise, |this| this.store(&target, value))?;
        }
        Ok(result)
    }
}
