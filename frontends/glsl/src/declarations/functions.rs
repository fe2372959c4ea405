//! Declaring, defining and calling functions.

use std::rc::Rc;

use dixel_preprocessor::{
    report::{Diagnostic, Result, fail, require},
    symbol::sym,
    token::{Kind, Span},
};
use rustc_hash::FxHashMap;
use spirv::{Decoration, Op, StorageClass};

use super::{Qualifiers, Site};
use crate::{
    expressions::{Argument, Expr, Form, Place},
    parser::{Entity, Parser},
    types::{Base, Ty},
    writer::{Code, Id},
};

const MAX_OVERLOADS: usize = 1024;
const MAX_PARAMETERS: usize = 255;

struct Parameter<'a> {
    name: Option<&'a str>,
    ty: Ty,
    qualifiers: Qualifiers,
    span: Span,
}

impl Parameter<'_> {
    fn is_read(&self) -> bool {
        self.qualifiers.class != Some(StorageClass::Output)
    }

    fn is_written(&self) -> bool {
        matches!(self.qualifiers.class, Some(StorageClass::Output | StorageClass::Function)) && !self.ty.is_opaque()
    }

    /// What is no value is passed as it is.
    fn is_reference(&self) -> bool {
        self.ty.is_opaque() && matches!(self.ty, Ty::Array(..) | Ty::RayQuery)
    }

    /// How good a fit an argument is, the lower the better.
    fn cost(&self, given: &Ty) -> Option<u32> {
        let fits =
            (!self.is_read() || given.converts_to(&self.ty)) && (!self.is_written() || self.ty.converts_to(given));
        let (Some(given), Some(own)) = (given.num(), self.ty.num()) else { return fits.then_some(0) };
        fits.then_some(match (given.base, own.base) {
            (from, to) if from == to => 0,
            (from, to) if from.is_float() == to.is_float() && (to.is_float() || to == Base::Int) => 1,
            (_, Base::Double) => 3,
            _ => 2,
        })
    }
}

pub struct Function<'a> {
    id: Id,
    result: Ty,
    /// Of the result.
    qualifiers: Qualifiers,
    parameters: Vec<Parameter<'a>>,
    span: Span,
}

/// `main` is written last, since it starts by giving all the globals their values.
struct Main {
    id: Id,
    span: Span,
    variables: Code,
    code: Code,
    end: Span,
}

#[derive(Default)]
pub struct Functions<'a> {
    main: Option<Main>,
    overloads: FxHashMap<&'a str, Vec<Rc<Function<'a>>>>,
    defined: FxHashMap<Id, Span>,
    /// Those that were called before they were defined.
    called: Vec<(Id, &'a str, Span)>,
}

impl<'a> Functions<'a> {
    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.overloads.keys().copied()
    }
}

impl<'a> Parser<'a> {
    pub(super) fn function(&mut self, result: Ty, qualifiers: Qualifiers) -> Result<()> {
        let (name, span) = self.name()?;
        self.expect(sym::OPEN_PAREN)?;
        if self.peek() == sym::VOID && self.token(1).symbol == sym::CLOSE_PAREN {
            self.advance();
        }
        let parameters = self.list(sym::CLOSE_PAREN, Self::parameter)?;
        self.function_attributes()?;
        require!(parameters.len() <= MAX_PARAMETERS, span, Limit, "a function has at most {MAX_PARAMETERS} parameters");
        require!(!result.is_opaque(), span, "a function cannot return a `{result}`");
        let overloads = self.functions.overloads.entry(name).or_default();
        require!(overloads.len() < MAX_OVERLOADS, span, Limit, "a name has at most {MAX_OVERLOADS} overloads");
        let earlier = overloads
            .iter()
            .find(|it| it.parameters.iter().map(|it| &it.ty).eq(parameters.iter().map(|it| &it.ty)))
            .cloned();
        let function = Rc::new(Function {
            id: earlier.as_ref().map_or_else(|| self.writer.id(), |it| it.id),
            result,
            qualifiers,
            parameters,
            span,
        });
        let flow = |it: &Parameter| (it.is_read(), it.is_written());
        match earlier {
            Some(other)
                if other.result != function.result
                    || !other.parameters.iter().map(flow).eq(function.parameters.iter().map(flow)) =>
            {
                return Err(Diagnostic::new(format_args!("`{name}` was declared otherwise"))
                    .at(span)
                    .related(other.span, "here"));
            }
            Some(_) => {}
            None => overloads.push(function.clone()),
        }
        if self.eat(sym::SEMICOLON) {
            return Ok(());
        }
        require!(self.is_global(), span, "a function cannot be defined inside another");
        if let Some(first) = self.functions.defined.insert(function.id, span) {
            return Err(Diagnostic::new(format_args!("`{name}` is defined already"))
                .at(span)
                .related(first, "first here"));
        }
        self.define(name, &function)
    }

    fn parameter(&mut self) -> Result<Parameter<'a>> {
        let (written, ty, span) = (self.written_qualifiers()?, self.type_specifier()?, self.here());
        let qualifiers = self.qualifiers(written, Site::Parameter(&ty));
        let name = (self.token(0).kind == Kind::Name).then(|| self.name()).transpose()?.map(|(name, _)| name);
        let ty = self.dimensions(ty)?;
        let is_plain = matches!(
            qualifiers.class,
            None | Some(StorageClass::Input | StorageClass::Output | StorageClass::Function)
        );
        require!(
            is_plain && ty != Ty::Void && !matches!(ty, Ty::Array(_, None)),
            span,
            "a parameter cannot be declared this way"
        );
        Ok(Parameter { name, ty, qualifiers, span })
    }

    fn define(&mut self, name: &str, function: &Function<'a>) -> Result<()> {
        self.expect(sym::OPEN_BRACE)?;
        let outer = std::mem::take(&mut self.body);
        self.body.result = Some(function.result.clone());
        self.body.has_precise_result = function.qualifiers.is_precise;
        let is_main = name == "main" && function.parameters.is_empty() && function.result == Ty::Void;
        if !is_main {
            self.begin_function(name, function.id, &function.result, function.span);
        }
        let outcome = self.captured(|it| {
            it.scoped(|it| {
                function.parameters.iter().try_for_each(|parameter| it.receive(parameter))?;
                it.statements()
            })
        });
        let mut body = std::mem::replace(&mut self.body, outer);
        let (end, code) = outcome?;
        if !body.has_return && function.result != Ty::Void {
            let error = Diagnostic::new(format_args!("`{name}` never returns its `{}`", function.result));
            self.reports.recover(error.at(function.span))?;
        }
        // The outermost scope is the function itself.
        body.blocks.pop();
        self.shader.tokens.blocks.insert(function.id, std::mem::take(&mut body.blocks));
        if is_main {
            self.functions.main =
                Some(Main { id: function.id, span: function.span, variables: body.variables, code, end });
        } else {
            self.end_function(body.variables, code, end);
        }
        Ok(())
    }

    fn begin_function(&mut self, name: &str, id: Id, result: &Ty, span: Span) {
        let result = self.writer.ty(result);
        self.writer.name(id, name);
        self.writer.functions.declare(span, Op::Function, &[result, id, 0, 0]);
    }

    fn end_function(&mut self, variables: Code, code: Code, end: Span) {
        let ([first], functions) = (self.labels(), &mut self.writer.functions);
        functions.put(Op::Label, &[first]);
        functions.append(variables);
        functions.append(code);
        // A function with a result may run off its end, and then gives anything.
        functions.at(end).put(Op::Return, &[]);
        functions.put(Op::FunctionEnd, &[]);
    }

    fn receive(&mut self, parameter: &Parameter<'a>) -> Result<()> {
        let Parameter { name, ty, qualifiers, span } = parameter;
        let (is_pointer, own, id) =
            (parameter.is_written() || parameter.is_reference(), self.writer.ty(ty), self.writer.id());
        let passed = if is_pointer { self.writer.pointer(StorageClass::Function, own) } else { own };
        self.writer.functions.declare(*span, Op::FunctionParameter, &[passed, id]);
        let (Some(name), value) = (name, Expr::value(ty.clone(), id, *span)) else { return Ok(()) };
        if ty.is_opaque() && !is_pointer {
            let id = if qualifiers.has(Decoration::NonUniform) { self.non_uniform(ty, id, *span) } else { id };
            return self.declare(name, Entity::Value(Expr::value(ty.clone(), id, *span)), *span);
        }
        let holder = if is_pointer { id } else { self.local_variable(*span, ty) };
        let mut variable = Expr {
            form: Form::Place(Place { is_precise: qualifiers.is_precise, ..Place::to(holder) }),
            ..value.clone()
        };
        self.writer.name(holder, name);
        if !is_pointer {
            self.store(&variable, &value, *span)?;
        }
        variable.qualify(qualifiers.is_const, qualifiers.has(Decoration::NonUniform));
        self.declare(name, Entity::Value(variable), *span)
    }

    pub(super) fn entry_function(&mut self) -> Result<Id> {
        if let Some(&(_, name, span)) =
            self.functions.called.iter().find(|(id, ..)| !self.functions.defined.contains_key(id))
        {
            fail!(span, "`{name}` is declared, but never defined");
        }
        let Some(main) = self.functions.main.take() else {
            let error = Diagnostic::new("the shader has no `void main()`").or_code(dixel_ir::Code::EntryPoint);
            return Err(if self.reports.error_count() > 0 { Diagnostic::repeated() } else { error });
        };
        let (mut variables, mut code) = (std::mem::take(&mut self.body.variables), std::mem::take(&mut self.code));
        variables.append(main.variables);
        code.append(main.code);
        self.begin_function("main", main.id, &Ty::Void, main.span);
        self.end_function(variables, code, main.end);
        Ok(main.id)
    }

    /// The overload that no other fits better.
    pub fn overload(
        &self,
        name: &str,
        arguments: &[Argument],
        must_be_exact: bool,
        span: Span,
    ) -> Result<Option<Rc<Function<'a>>>> {
        let costs = |function: &Rc<Function<'a>>| {
            let each = function.parameters.iter().zip(arguments).map(|(parameter, argument)| {
                parameter.cost(&argument.expr.ty).filter(|&cost| cost == 0 || !must_be_exact)
            });
            Some((
                function.clone(),
                each.collect::<Option<Vec<_>>>().filter(|_| function.parameters.len() == arguments.len())?,
            ))
        };
        let fitting: Vec<_> = self.functions.overloads.get(name).into_iter().flatten().filter_map(costs).collect();
        let is_best =
            |own: &[u32]| fitting.iter().all(|(_, other)| own.iter().zip(other).all(|(own, other)| own <= other));
        match Vec::from_iter(fitting.iter().filter(|(_, own)| is_best(own)))[..] {
            [] if fitting.is_empty() => Ok(None),
            [(function, _)] => Ok(Some(function.clone())),
            _ => Err(self.with_overloads(
                Diagnostic::new(format_args!("more than one `{name}` fits this call equally well")).at(span),
                name,
            )),
        }
    }

    pub fn with_overloads(&self, error: Diagnostic, name: &str) -> Diagnostic {
        self.functions.overloads.get(name).into_iter().flatten().fold(error, |error, function| {
            let types: Vec<_> = function.parameters.iter().map(|parameter| parameter.ty.to_string()).collect();
            error.related(function.span, format_args!("this one takes ({})", types.join(", ")))
        })
    }

    /// What a function writes goes through a copy, so that no two parameters are one variable.
    pub fn call(&mut self, name: &'a str, function: &Function, arguments: Vec<Argument>, span: Span) -> Result<Expr> {
        let (mut operands, mut written) = (vec![function.id], Vec::new());
        for (parameter, Argument { expr, code }) in function.parameters.iter().zip(arguments) {
            self.code.append(code);
            if parameter.is_reference() {
                operands.push(self.pointer(&expr)?);
            } else if parameter.is_written() {
                let id = self.local_variable(span, &parameter.ty);
                let copy = Expr { ty: parameter.ty.clone(), form: Form::Place(Place::to(id)), span: expr.span };
                if parameter.is_read() {
                    self.store(&copy, &expr, span)?;
                }
                operands.push(id);
                written.push((expr, copy));
            } else {
                operands.push(self.converted(expr, &parameter.ty).and_then(|value| self.value(&value))?);
            }
        }
        if !self.functions.defined.contains_key(&function.id) {
            self.functions.called.push((function.id, name, span));
        }
        let mut result = self.emit(span, Op::FunctionCall, &function.result, &operands);
        if function.qualifiers.has(Decoration::NonUniform) && function.result != Ty::Void {
            result = self.non_uniform(&function.result, result, span);
        }
        written.iter().try_for_each(|(target, copy)| self.store(target, copy, span))?;
        Ok(Expr::value(function.result.clone(), result, span))
    }
}
