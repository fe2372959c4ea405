//! Choosing among overloads, and calling the one that fits best.

use super::{Checker, Overloads, conversions::Cost};
use crate::{
    arena::Few,
    modifiers::Modifiers,
    report::{Diagnostic, Result, require},
    symbol::Symbol,
    token::Span,
    tree::{ExprId, ExprKind, Forward, FunctionId, Local, LocalId, Storage, Use},
    types::Ty,
};

impl Checker<'_> {
    /// The parameters that arguments stand for, which leaves `this` out.
    pub fn written_parameters(&self, function: FunctionId) -> &[LocalId] {
        let function = &self.program.functions[function];
        &function.parameters[function.has_this().into()..]
    }

    #[inline]
    fn cost_of_passing(&self, given: Ty, parameter: &Local) -> Option<Cost> {
        let is_out = parameter.modifiers.contains(Modifiers::OUT);
        let is_passed_as_it_is = match (given, parameter.ty) {
            (Ty::Numeric(given), Ty::Numeric(own)) if given == own => return Some(Cost::default()),
            // Copying it back would spread a value over more components.
            (Ty::Numeric(given), Ty::Numeric(own)) if is_out && given.count() > own.count() => return None,
            (_, Ty::Array(id)) => self.program.types.arrays[id].length.is_none(),
            (Ty::Struct(_), Ty::Struct(_)) => true,
            _ => false,
        };
        if is_passed_as_it_is || !is_out {
            return self.cost(given, parameter.ty);
        }
        let back = self.cost(parameter.ty, given)?;
        Some(if parameter.modifiers.contains(Modifiers::IN) {
            back.plus(self.cost(given, parameter.ty)?)
        } else {
            back
        })
    }

    /// `None` if the function cannot take the arguments, or if that costs more than `most`.
    #[inline]
    fn cost_of_call(&self, function: FunctionId, arguments: &[ExprId], most: Cost) -> Option<Cost> {
        let (parameters, locals) = (self.written_parameters(function), &self.program.locals);
        parameters.get(arguments.len()..)?.iter().try_for_each(|&left_out| locals[left_out].value.map(drop))?;
        parameters.iter().zip(arguments).try_fold(Cost::default(), |sum, (&parameter, &argument)| {
            Some(sum.plus(self.cost_of_passing(self.ty(argument), &locals[parameter])?)).filter(|&sum| sum <= most)
        })
    }

    /// What [`Self::choose`] would give, if an index shows that just one function takes the arguments for free.
    #[inline]
    pub fn exact_match(&self, overloads: &Overloads, arguments: &[ExprId]) -> Option<FunctionId> {
        let [set] = overloads[..] else { return None };
        let shortlist = self.scopes.overloads[set].shortlist(arguments.iter().map(|&argument| self.ty(argument)))?;
        let mut exact = shortlist.iter().filter(|&&id| self.cost_of_call(id, arguments, Cost::default()).is_some());
        match (exact.next(), exact.next()) {
            (Some(&only), None) => Some(only),
            _ => None,
        }
    }

    pub fn choose(
        &self,
        name: Symbol,
        candidates: &[FunctionId],
        arguments: &[ExprId],
        span: Span,
    ) -> Result<FunctionId> {
        let rank = |function: FunctionId, most| {
            Some((self.cost_of_call(function, arguments, most)?, self.program.functions[function].generality))
        };
        let (mut best, mut is_ambiguous) = (None, false);
        for &candidate in candidates {
            let Some(own) = rank(candidate, best.map_or(Cost::MOST, |(_, (lowest, _))| lowest)) else { continue };
            match best {
                Some((_, lowest)) if own >= lowest => is_ambiguous |= own == lowest,
                _ => (best, is_ambiguous) = (Some((candidate, own)), false),
            }
        }
        let problem = match best {
            Some((function, _)) if !is_ambiguous => return Ok(function),
            Some((_, lowest))
                if let Some(function) = self.spelled_alike(
                    candidates.iter().copied().filter(|&it| rank(it, Cost::MOST) == Some(lowest)),
                    arguments,
                ) =>
            {
                return Ok(function);
            }
            Some(_) => "several overloads are as good for",
            None => "no overload takes",
        };
        let error =
            Diagnostic::new(format_args!("`{}`: {problem} {}", self.text(name), self.describe_arguments(arguments)));
        let shown = candidates
            .iter()
            .filter(|&&candidate| best.is_none_or(|(_, lowest)| rank(candidate, Cost::MOST) == Some(lowest)));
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

    /// Without an `object`, a method is called on `this`. The arguments include the defaults.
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
            self.note_method_call(object, callee);
        }
        let skipped = passed.len();
        for (position, &argument) in (skipped..count).zip(arguments) {
            let Local { ty, modifiers, .. } = self.program.locals[self.program.functions[callee].parameters[position]];
            if modifiers.contains(Modifiers::GROUPSHARED) {
                self.require_shared(argument, ty)?;
            }
            passed.push(if modifiers.contains(Modifiers::OUT) {
                self.pass_out(argument, ty)?
            } else {
                self.coerce(argument, ty)?
            });
        }
        for (position, &argument) in passed.iter().enumerate() {
            let is_parameter =
                |&local: &LocalId| self.program.locals[local].modifiers.intersects(Modifiers::IN | Modifiers::OUT);
            if let Some(parameter) = self.program.root_local(argument).filter(is_parameter) {
                self.body.forwards.push(Forward { parameter, callee, position });
            }
        }
        self.note_use(Use::Function(callee));
        self.program.functions[callee].is_called = true;
        let passed = self.list(&passed);
        let call = self.add(ExprKind::Call(callee, passed), result, span);
        Ok(object.filter(|_| skipped == 0).map_or(call, |unused| self.comma(unused, call)))
    }

    /// A `groupshared` parameter is another name for its argument.
    fn require_shared(&self, argument: ExprId, ty: Ty) -> Result<()> {
        let program = &self.program;
        let is_shared = match program[program.root(argument)].kind {
            ExprKind::Global(id) => program.globals[id].storage == Storage::Shared,
            ExprKind::Local(id) => program.locals[id].modifiers.contains(Modifiers::GROUPSHARED),
            _ => false,
        };
        let fits = is_shared && program.types.same(self.ty(argument), ty);
        require!(fits, self.span(argument), "this parameter takes a {} in groupshared memory", self.quoted(ty));
        Ok(())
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
