//! Statements.

use dixel_preprocessor::{
    report::{Result, fail, require},
    symbol::sym,
    token::Span,
};
use dixel_spec::triple::Stage;
use rustc_hash::FxHashSet;
use spirv::{Op, StorageClass};

use crate::{
    attributes::Hints,
    expressions::{Expr, Form, Place},
    parser::Parser,
    types::{Base, Ty},
    writer::{Code, Id},
};

/// The function that is being read.
#[derive(Default)]
pub struct Body {
    pub result: Option<Ty>,
    pub has_precise_result: bool,
    pub has_return: bool,
    pub variables: Code,
    pub blocks: Vec<dixel_ir::Span>,
    break_to: Option<Id>,
    continue_to: Option<Id>,
}

impl Parser<'_> {
    pub fn local_variable(&mut self, span: Span, ty: &Ty) -> Id {
        let pointee = self.writer.ty(ty);
        let (pointer, id) = (self.writer.pointer(StorageClass::Function, pointee), self.writer.id());
        self.body.variables.declare(span, Op::Variable, &[pointer, id, StorageClass::Function as u32]);
        id
    }

    /// After `{`, up to and with `}`. Gives the place of that.
    pub fn statements(&mut self) -> Result<Span> {
        while self.peek() != sym::CLOSE_BRACE && !self.is_at_end() {
            self.recovering(Self::statement)?;
        }
        self.expect(sym::CLOSE_BRACE)
    }

    fn statement(&mut self) -> Result<()> {
        let (hints, span) = (self.statement_attributes()?, self.here());
        let keyword: fn(&mut Self, Span, Hints) -> Result<()> = match self.text(0) {
            "{" => |it, _, _| it.scoped(Self::statements).map(drop),
            "if" => Self::if_,
            "for" | "while" => |it, span, hints| it.scoped(|it| it.repetition(span, hints)),
            "do" => Self::do_,
            "switch" => Self::switch,
            "case" | "default" => fail!(span, "this label is not right inside a `switch`"),
            "break"
            | "continue"
            | "return"
            | "discard"
            | "demote"
            | "terminateInvocation"
            | "ignoreIntersectionEXT"
            | "terminateRayEXT" => {
                return self.jump();
            }
            _ => return self.simple_statement(),
        };
        if !matches!(self.text(0), "for" | "while") {
            self.advance();
        }
        keyword(self, span, hints)
    }

    fn simple_statement(&mut self) -> Result<()> {
        if self.starts_declaration() {
            return self.declaration();
        }
        if self.peek() != sym::SEMICOLON {
            self.expression()?;
        }
        self.expect(sym::SEMICOLON).map(drop)
    }

    /// That of `for` or `while` may declare a variable.
    fn loop_condition(&mut self) -> Result<Id> {
        let condition = if self.starts_declaration() { self.initialized_variable()? } else { self.expression()? };
        self.truth(condition)
    }

    fn truth(&mut self, condition: Expr) -> Result<Id> {
        require!(
            condition.ty == Base::Bool.into(),
            condition.span,
            "a condition must be a `bool`, not `{}`",
            condition.ty
        );
        self.value(&condition)
    }

    fn bracketed_condition(&mut self) -> Result<Id> {
        self.expect(sym::OPEN_PAREN)?;
        let condition = self.expression().and_then(|condition| self.truth(condition))?;
        self.expect(sym::CLOSE_PAREN).map(|_| condition)
    }

    /// Ends the block at the last token that has been passed.
    fn go_on_to(&mut self, target: Id, next: Id) {
        self.end_block(self.last(), Op::Branch, &[target], next);
    }

    /// A chain of `else if` is read in a loop, so that its length costs no stack.
    fn if_(&mut self, mut span: Span, hints: Hints) -> Result<()> {
        let mut merges = Vec::new();
        loop {
            let (condition, [then, otherwise, merge]) = (self.bracketed_condition()?, self.labels());
            self.code.put(Op::SelectionMerge, &[merge, hints.selection]);
            let ((), code) = self.captured(|it| it.scoped(Self::statement))?;
            let has_else = self.peek() == sym::ELSE;
            self.end_block(
                span,
                Op::BranchConditional,
                &[condition, then, if has_else { otherwise } else { merge }],
                then,
            );
            self.code.append(code);
            merges.push(merge);
            if !has_else {
                break;
            }
            self.go_on_to(merge, otherwise);
            self.advance();
            span = self.here();
            if !self.eat(sym::IF) {
                self.scoped(Self::statement)?;
                break;
            }
        }
        merges.into_iter().rev().for_each(|merge| self.go_on_to(merge, merge));
        Ok(())
    }

    fn begin_loop(&mut self, span: Span, hints: Hints) -> [Id; 3] {
        let [header, first, continuing, merge] = self.labels();
        self.end_block(span, Op::Branch, &[header], header);
        self.code.put(Op::LoopMerge, &[merge, continuing, hints.repetition]);
        self.end_block(span, Op::Branch, &[first], first);
        [header, continuing, merge]
    }

    fn loop_body(&mut self, continuing: Id, merge: Id) -> Result<()> {
        let outer = (self.body.break_to.replace(merge), self.body.continue_to.replace(continuing));
        let outcome = self.scoped(Self::statement);
        (self.body.break_to, self.body.continue_to) = outer;
        self.go_on_to(continuing, continuing);
        outcome
    }

    /// `for` or `while`.
    fn repetition(&mut self, span: Span, hints: Hints) -> Result<()> {
        let is_for = self.peek() == sym::FOR;
        self.advance();
        self.expect(sym::OPEN_PAREN)?;
        if is_for {
            self.simple_statement()?;
        }
        let [header, continuing, merge] = self.begin_loop(span, hints);
        if !is_for || self.peek() != sym::SEMICOLON {
            let (condition, [body]) = (self.loop_condition()?, self.labels());
            self.end_block(span, Op::BranchConditional, &[condition, body, merge], body);
        }
        let has_step = is_for && self.expect(sym::SEMICOLON).map(|_| self.peek() != sym::CLOSE_PAREN)?;
        let (_, step) = self.captured(|it| has_step.then(|| it.expression()).transpose())?;
        self.expect(sym::CLOSE_PAREN)?;
        self.loop_body(continuing, merge)?;
        self.code.append(step);
        self.end_block(span, Op::Branch, &[header], merge);
        Ok(())
    }

    fn do_(&mut self, span: Span, hints: Hints) -> Result<()> {
        let [header, continuing, merge] = self.begin_loop(span, hints);
        self.loop_body(continuing, merge)?;
        let (span, condition) = (self.expect(sym::WHILE)?, self.bracketed_condition()?);
        self.end_block(span, Op::BranchConditional, &[condition, header, merge], merge);
        self.expect(sym::SEMICOLON).map(drop)
    }

    fn switch(&mut self, span: Span, hints: Hints) -> Result<()> {
        self.expect(sym::OPEN_PAREN)?;
        let selector = self.expression()?;
        let base = selector.ty.num().filter(|num| num.scalars() == 1 && num.base.is_integer()).map(|num| num.base);
        let Some(base) = base else { fail!(selector.span, "a `switch` goes by an integer, not `{}`", selector.ty) };
        let (selector, [merge]) = (self.value(&selector)?, self.labels());
        self.expect(sym::CLOSE_PAREN)?;
        self.expect(sym::OPEN_BRACE)?;
        let outer = self.body.break_to.replace(merge);
        let cases = self.captured(|it| it.scoped(|it| it.cases(base, merge)));
        self.body.break_to = outer;
        let ((targets, [first]), code) = cases.map(|(targets, code)| ((targets, self.labels()), code))?;
        self.code.put(Op::SelectionMerge, &[merge, hints.selection]);
        self.end_block(span, Op::Switch, &[vec![selector], targets].concat(), first);
        self.code.append(code);
        self.go_on_to(merge, merge);
        Ok(())
    }

    /// Gives the default's label, and then each value with its label.
    fn cases(&mut self, base: Base, merge: Id) -> Result<Vec<u32>> {
        const MOST: usize = 16_000;
        let (mut targets, mut seen, mut label) = (vec![merge], FxHashSet::default(), None);
        while !self.eat(sym::CLOSE_BRACE) {
            if !matches!(self.peek(), sym::CASE | sym::DEFAULT) {
                require!(!seen.is_empty(), self.here(), Syntax, "a `switch` starts with `case` or `default`");
                label = None;
                self.recovering(Self::statement)?;
                continue;
            }
            let (is_default, span) = (self.peek() == sym::DEFAULT, self.advance());
            let value = (!is_default).then(|| self.constant_integer()).transpose()?;
            let value = value.map(|value| crate::constants::Atom::Integer(value).to(base).bits(base));
            require!(seen.insert(value), self.since(span), "the `switch` has this label already");
            require!(seen.len() <= MOST, span, Limit, "a `switch` has at most {MOST} labels");
            self.expect(sym::COLON)?;
            let target = *label.get_or_insert_with(|| {
                let [next] = self.labels();
                self.end_block(span, Op::Branch, &[next], next);
                next
            });
            match value {
                Some(value) if base.bits() == 64 => targets.extend([value as u32, (value >> 32) as u32, target]),
                Some(value) => targets.extend([value as u32, target]),
                None => targets[0] = target,
            }
        }
        Ok(targets)
    }

    /// Only a store can make a value precise, so such a result goes through a variable.
    fn returned(&mut self, value: &Expr, span: Span) -> Result<Id> {
        if !self.body.has_precise_result {
            return self.value(value);
        }
        let place = Place { is_precise: true, ..Place::to(self.local_variable(span, &value.ty)) };
        let variable = Expr { ty: value.ty.clone(), form: Form::Place(place), span };
        self.store(&variable, value, span)?;
        self.value(&variable)
    }

    fn jump(&mut self) -> Result<()> {
        let (keyword, span, result) = (self.text(0), self.advance(), self.body.result.clone().unwrap_or(Ty::Void));
        self.body.has_return |= keyword == "return";
        let (op, operand, stage) = match (keyword, self.body.break_to, self.body.continue_to) {
            ("break", Some(target), _) | ("continue", _, Some(target)) => (Op::Branch, Some(target), None),
            ("break", ..) => fail!(span, "this `break` is in no loop or `switch`"),
            ("continue", ..) => fail!(span, "this `continue` is in no loop"),
            ("return", ..) if self.peek() == sym::SEMICOLON => {
                require!(result == Ty::Void, span, "the function must return a `{result}`");
                (Op::Return, None, None)
            }
            ("return", ..) => {
                let value = self.expression().and_then(|value| self.converted(value, &result))?;
                if result == Ty::Void {
                    (Op::Return, None, None)
                } else {
                    (Op::ReturnValue, Some(self.returned(&value, span)?), None)
                }
            }
            ("demote", ..) => (Op::DemoteToHelperInvocation, None, Some(Stage::Pixel)),
            ("ignoreIntersectionEXT", ..) => (Op::IgnoreIntersectionKHR, None, Some(Stage::AnyHit)),
            ("terminateRayEXT", ..) => (Op::TerminateRayKHR, None, Some(Stage::AnyHit)),
            _ => (Op::Kill, None, Some(Stage::Pixel)),
        };
        require!(stage.is_none_or(|it| it == self.stage), span, Stage, "a {} shader has no `{keyword}`", self.stage);
        match (op, self.labels()) {
            (Op::DemoteToHelperInvocation, _) => self.code.at(span).put(op, &[]),
            (_, [unreached]) => self.end_block(span, op, operand.as_slice(), unreached),
        }
        self.expect(sym::SEMICOLON).map(drop)
    }
}
