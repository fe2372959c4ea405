//! Choosing among overloads, and calling the one that fits best.

use super::{Checker, conversions::Cost};
use crate::{
    arena::Few,
    modifiers::Modifiers,
    report::{Diagnostic, Result},
    symbol::Symbol,
    token::Span,
    tree::{ExprId, ExprKind, FunctionId, LocalId, Use},
    types::Ty,
};

impl Checker<'_> {
    /// The parameters that arguments stand for, which leaves `this` out.
    pub fn written_parameters(&self, function: FunctionId) -> &[LocalId] {
        let function = &self.program.functions[function];
        &function.parameters[function.has_this().into()..]
    }

    fn cost_of_call(&self, function: FunctionId, arguments: &[ExprId]) -> Option<Cost> {
        let (parameters, locals) = (self.written_parameters(function), &self.program.locals);
        parameters.get(arguments.len()..)?.iter().try_for_each(|&left_out| locals[left_out].value.map(drop))?;
        parameters.iter().zip(arguments).try_fold(Cost::default(), |sum, (&parameter, &argument)| {
            let (parameter, given) = (&locals[parameter], self.ty(argument));
            let cost_if = |direction, from, to| {
                if parameter.modifiers.contains(direction) { self.cost(from, to) } else { Some(Cost::default()) }
            };
            let would_spread =
                given.numeric().zip(parameter.ty.numeric()).is_some_and(|(given, own)| given.count() > own.count());
            if would_spread && parameter.modifiers.contains(Modifiers::OUT) {
                return None;
            }
            // An array of unstated length is passed as it is, in both directions.
            let is_open = self.program.types.as_array(parameter.ty).is_some_and(|array| array.length.is_none());
            let is_base = matches!((given, parameter.ty), (Ty::Struct(_), Ty::Struct(_)));
            if is_open || is_base {
                return Some(sum.plus(self.cost(given, parameter.ty)?));
            }
            Some(sum.plus(cost_if(Modifiers::IN, given, parameter.ty)?).plus(cost_if(
                Modifiers::OUT,
                parameter.ty,
                given,
            )?))
        })
    }

    pub fn choose(
        &self,
        name: Symbol,
        candidates: &[FunctionId],
        arguments: &[ExprId],
        span: Span,
    ) -> Result<FunctionId> {
        let rank = |&function: &FunctionId| {
            Some((self.cost_of_call(function, arguments)?, self.program.functions[function].generality))
        };
        let (mut best, mut is_ambiguous) = (None, false);
        for (candidate, own) in candidates.iter().filter_map(|candidate| Some((*candidate, rank(candidate)?))) {
            match best {
                Some((_, lowest)) if own >= lowest => is_ambiguous |= own == lowest,
                _ => (best, is_ambiguous) = (Some((candidate, own)), false),
            }
        }
        let problem = match best {
            Some((function, _)) if !is_ambiguous => return Ok(function),
            Some(_) => "several overloads are as good for",
            None => "no overload takes",
        };
        let error =
            Diagnostic::new(format_args!("`{}`: {problem} {}", self.text(name), self.describe_arguments(arguments)));
        let shown =
            candidates.iter().filter(|candidate| best.is_none_or(|(_, lowest)| rank(candidate) == Some(lowest)));
        Err(shown.fold(error.at(span), |error, &candidate| {
            let types = self
                .written_parameters(candidate)
                .iter()
                .map(|&it| self.program.types.display(self.program.locals[it].ty));
            error.related(
                self.program.functions[candidate].span,
                format_args!("this takes ({})", types.collect::<Vec<_>>().join(", ")),
            )
        }))
    }

    pub(super) fn describe_arguments(&self, arguments: &[ExprId]) -> String {
        let types: Vec<_> = arguments.iter().map(|&argument| self.program.types.display(self.ty(argument))).collect();
        format!("({})", types.join(", "))
    }

    /// Without an `object`, a method is called on `this`.
    pub fn call(
        &mut self,
        callee: FunctionId,
        object: Option<ExprId>,
        arguments: &[ExprId],
        span: Span,
    ) -> Result<ExprId> {
        let function = &self.program.functions[callee];
        let (count, result, mut passed) =
            (function.parameters.len(), function.result, Few::with_capacity(function.parameters.len()));
        if let Some(owner) = function.owner.filter(|_| function.has_this()) {
            let object = object.map_or_else(|| self.this(span), Ok);
            let object = object.map_err(|_| Diagnostic::new("this method needs an object").at(span))?;
            passed.push(self.coerce(object, Ty::Struct(owner))?);
            self.note_assigned(object);
        }
        let skipped = passed.len();
        for position in skipped..count {
            let parameter = &self.program.locals[self.program.functions[callee].parameters[position]];
            let (ty, modifiers) = (parameter.ty, parameter.modifiers);
            passed.extend(match arguments.get(position - skipped) {
                Some(&argument) if modifiers.contains(Modifiers::OUT) => Some(self.pass_out(argument, ty)?),
                Some(&argument) => Some(self.coerce(argument, ty)?),
                None => parameter.value,
            });
        }
        for (position, &argument) in passed.iter().enumerate() {
            let is_parameter =
                |&local: &LocalId| self.program.locals[local].modifiers.intersects(Modifiers::IN | Modifiers::OUT);
            self.body
                .forwards
                .extend(self.program.root_local(argument).filter(is_parameter).map(|it| (it, callee, position)));
        }
        self.note_use(Use::Function(callee));
        self.program.functions[callee].is_called = true;
        let passed = self.list(&passed);
        let call = self.add(ExprKind::Call(callee, passed), result, span);
        Ok(object.filter(|_| skipped == 0).map_or(call, |unused| self.comma(unused, call)))
    }

    fn pass_out(&mut self, argument: ExprId, ty: Ty) -> Result<ExprId> {
        self.require_assignable(argument)?;
        Ok(match (self.ty(argument), ty) {
            (Ty::Struct(derived), Ty::Struct(base)) if self.program.types.path_to_base(derived, base).is_some() => {
                self.converted(argument, ty)
            }
            _ => argument,
        })
    }
}
