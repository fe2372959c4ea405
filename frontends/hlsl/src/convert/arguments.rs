//! Evaluating the arguments of a call, and choosing which of them the callee gets in place.
//!
//! HLSL copies arguments in and out, but DXC often passes an address instead. That shows when the variable changes in
//! between: by another argument, as in `rng.scaled(rng.next())`, or under another name in the callee. So this follows
//! DXC's choice, and goes without a copy elsewhere only if nothing can tell.

use dixel_ir::{Result, Space};

use super::{
    Converter,
    place::{Home, Place},
    reach,
};
use crate::{
    modifiers::Modifiers,
    symbol::sym,
    tree::{ExprId, ExprKind, FunctionId, Local, LocalId, Use},
    types::Ty,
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
        parameter.modifiers.contains(Modifiers::OUT) && (parameter.is_assigned || parameter.name != sym::THIS)
    }

    pub(super) fn is_by_pointer(&self, parameter: LocalId) -> bool {
        let parameter = &self.program.locals[parameter];
        self.is_written(parameter) || self.types.census(parameter.ty).has_arrays || self.may_be_overlapped(parameter)
    }

    /// Whether a method may write a parameter under another name: its object as a global or an `out` argument, and any
    /// other struct as a part of its object.
    fn may_be_overlapped(&self, parameter: &Local) -> bool {
        let (functions, locals) = (&self.program.functions, &self.program.locals);
        let Some(method) = parameter.function.filter(|&it| functions[it].has_this()) else { return false };
        let parameters = &functions[method].parameters;
        if parameter.name != sym::THIS {
            return parameter.ty.is_aggregate() && locals[parameters[0]].is_assigned;
        }
        let has_output = parameters[1..].iter().any(|&other| locals[other].modifiers.contains(Modifiers::OUT));
        has_output || self.reach.uses_mutable_globals(method)
    }

    /// As in DXC, an object is evaluated first and the other arguments last to first.
    pub(super) fn arguments(&mut self, callee: FunctionId, expressions: &[ExprId]) -> Result<Vec<Argument>> {
        let objects = usize::from(self.program.functions[callee].has_this());
        let mut arguments = Vec::with_capacity(expressions.len());
        let mut unread = Vec::new();
        for position in (0..objects).chain((objects..expressions.len()).rev()) {
            let place = self.place(expressions[position])?;
            if position < objects || self.is_passed_in_place(callee, expressions, position) {
                unread.push(position);
                arguments.push(Argument::plain(place));
            } else {
                arguments.push(self.argument(callee, expressions, position, place)?);
            }
        }
        arguments[objects..].reverse();
        for position in unread {
            let place = arguments[position].passed.clone();
            arguments[position] = self.argument(callee, expressions, position, place)?;
        }
        Ok(arguments)
    }

    /// Whether DXC passes the address of an argument. It does for the first struct, array or output in each variable
    /// that is the caller's own, whatever else overlaps it, unless the callee reads it though it is only `out`.
    fn is_passed_in_place(&self, callee: FunctionId, arguments: &[ExprId], position: usize) -> bool {
        let (program, function) = (self.program, &self.program.functions[callee]);
        let Some(variable) = program.root_local(arguments[position]) else { return false };
        let claims = |&other: &usize| {
            let parameter = &program.locals[function.parameters[other]];
            (parameter.ty.is_aggregate() || parameter.modifiers.contains(Modifiers::OUT))
                && program.root_local(arguments[other]) == Some(variable)
                && self.has_plain_address(arguments[other])
        };
        let parameter = &program.locals[function.parameters[position]];
        let reads_output =
            parameter.reads > 0 && parameter.modifiers & (Modifiers::IN | Modifiers::OUT) == Modifiers::OUT;
        claims(&position)
            && !reads_output
            && !self.may_be_aliased(variable)
            && !(usize::from(function.has_this())..position).any(|other| claims(&other))
    }

    /// Whether DXC holds a parameter by an address that it does not know to be the only one.
    fn may_be_aliased(&self, id: LocalId) -> bool {
        let local = &self.program.locals[id];
        let is_parameter = local.function.is_some_and(|owner| self.program.functions[owner].parameters.contains(&id));
        local.name == sym::THIS
            || (is_parameter && local.ty.is_aggregate() && !local.modifiers.contains(Modifiers::OUT))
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

    /// Whether nothing else can change or see the variable beneath an argument, from its evaluation to the call's end.
    fn is_unshared(&self, callee: FunctionId, arguments: &[ExprId], position: usize) -> bool {
        let (program, parameters) = (self.program, &self.program.functions[callee].parameters);
        let is_written = |position: usize| self.is_written(&program.locals[parameters[position]]);
        match program[program.root(arguments[position])].kind {
            ExprKind::Local(local) => {
                let overlaps = |other: usize| {
                    let is_same = other != position && program.root_local(arguments[other]) == Some(local);
                    is_same && self.is_by_pointer(parameters[other]) && (is_written(other) || is_written(position))
                };
                let may_change = program.locals[local].is_assigned && program.may_assign(&arguments[..position], local);
                !may_change && !(0..arguments.len()).any(overlaps)
            }
            ExprKind::Global(global) => !program.globals[global].is_assigned,
            _ => false,
        }
    }

    /// Whether the groupshared variable or the buffer beneath an argument is also in another, or named by the callee.
    fn is_named_elsewhere(&self, callee: FunctionId, arguments: &[ExprId], position: usize) -> bool {
        let program = self.program;
        let global_beneath = |argument: ExprId| {
            let mut root = program.root(argument);
            if let ExprKind::Index(buffer, _) = program[root].kind {
                root = program.root(buffer);
            }
            if let ExprKind::Global(id) = program[root].kind { Some(id) } else { None }
        };
        let Some(global) = global_beneath(arguments[position]) else { return false };
        let parameters = &program.functions[callee].parameters;
        let overlaps = |other: usize| {
            other != position
                && self.is_written(&program.locals[parameters[other]])
                && global_beneath(arguments[other]) == Some(global)
        };
        (0..arguments.len()).any(overlaps)
            || (self.reach.uses_mutable_globals(callee) && reach::leads_to(program, callee, Use::Global(global)))
    }

    fn argument(
        &mut self,
        callee: FunctionId,
        arguments: &[ExprId],
        position: usize,
        place: Place,
    ) -> Result<Argument> {
        let (function, expression) = (&self.program.functions[callee], arguments[position]);
        let id = function.parameters[position];
        let (parameter, is_object) = (&self.program.locals[id], position == 0 && function.has_this());
        let is_open = self.types.innermost(parameter.ty).1.is_none();
        let (is_local, is_outside) = match place.home {
            Home::Pointer(_, Space::Local) => (true, false),
            Home::Value(_) | Home::Part(..) | Home::Texel(_) => (false, false),
            _ => (false, function.body.is_some()),
        };
        let stands_as_it_is = match self.is_written(parameter) {
            _ if !is_open && !self.types.same(place.ty, parameter.ty) => false,
            _ if parameter.modifiers.contains(Modifiers::GROUPSHARED) => true,
            // The copy back is what makes the callee's work precise.
            true if is_local && self.is_precise(expression) => false,
            true if is_local && self.is_passed_in_place(callee, arguments, position) => true,
            _ if is_local && !self.is_by_pointer(id) => false,
            _ if is_local => {
                is_object
                    || self.is_passed_in_place(callee, arguments, position)
                    || self.is_unshared(callee, arguments, position)
            }
            _ if self.reach.needs_place[id] => {
                is_outside || matches!(place.whole().home, Home::Port(_) | Home::Texel(_))
            }
            // Copying all of a struct or array back would overwrite what other threads have written.
            true if is_outside && place.ty.is_aggregate() && !place.is_fixed() => {
                is_object || !self.is_named_elsewhere(callee, arguments, position)
            }
            true => false,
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
}
