//! `switch` and its labels.
//!
//! The IR switches on 32 bits. A switch on 64 becomes one on the ordinal of the label that matches, or on zero.

use dixel_ir::Hint;
use rustc_hash::FxHashSet;

use super::{Checker, Declarator, statements::Region};
use crate::{
    constant::Constant,
    modifiers::Modifiers,
    operator::Binary,
    report::{Result, fail, require},
    symbol::sym,
    token::Span,
    tree::{ExprId, ExprKind, Statement},
    types::{Scalar, Ty},
};

pub struct Switch {
    scalar: Scalar,
    /// `None` stands for `default`.
    labels: FxHashSet<Option<i64>>,
    wide: Option<Wide>,
    /// The position of its first statement.
    pub start: usize,
}

#[derive(Clone, Copy)]
struct Wide {
    /// The variable that holds the 64 bits.
    value: ExprId,
    /// The selector, which grows with each label.
    ordinal: ExprId,
}

impl Switch {
    pub fn has_no_labels(&self) -> bool {
        self.labels.is_empty()
    }
}

impl Checker<'_> {
    pub fn begin_switch(&mut self, selector: ExprId, hint: Option<Hint>, span: Span) -> Result<()> {
        let ty = self.ty(selector);
        let scalar = match self.program.types.arithmetic(ty).filter(|numeric| numeric.count() == 1) {
            Some(numeric) if matches!(numeric.scalar, Scalar::Int64 | Scalar::Uint64) => numeric.scalar,
            Some(numeric) if numeric.scalar.is_unsigned() => Scalar::Uint,
            Some(_) => Scalar::Int,
            None => fail!(self.span(selector), "a switch takes one number, not {}", self.quoted(ty)),
        };
        let selector = self.converted(selector, Ty::scalar(scalar));
        let wide = (scalar.bits() == 64).then(|| self.begin_wide(selector, span));
        let statement = Statement::Switch(wide.map_or(selector, |wide| wide.ordinal), hint);
        let start = self.body.statements.len() + 1;
        self.open(statement, Region::Switch(Switch { scalar, labels: FxHashSet::default(), wide, start }), span)
    }

    fn begin_wide(&mut self, selector: ExprId, span: Span) -> Wide {
        let ty = self.ty(selector);
        let local = self.new_local(&Declarator::new(sym::SWITCH, span, ty, Modifiers::empty()), None);
        self.push(Statement::Declare(local, Some(selector)), span);
        let value = self.add(ExprKind::Local(local), ty, span);
        Wide { value, ordinal: self.constant(Constant::Integer(0), Ty::UINT, span) }
    }

    /// Turns the selector into `selector | (value == label ? ordinal : 0)`.
    fn add_wide_case(&mut self, wide: Wide, label: i64, ordinal: u32, span: Span) {
        let label = self.constant(Constant::Integer(label), self.ty(wide.value), span);
        let matches = self.add(ExprKind::Binary(Binary::Equal, wide.value, label), Ty::BOOL, span);
        let [own, zero] = [ordinal, 0].map(|number| self.constant(Constant::Integer(number.into()), Ty::UINT, span));
        let chosen = self.add(ExprKind::Select(matches, own, zero), Ty::UINT, span);
        let earlier = self.add(self.program[wide.ordinal].kind, Ty::UINT, span);
        self.program.exprs[wide.ordinal].kind = ExprKind::Binary(Binary::Or, earlier, chosen);
    }

    /// `None` is `default`.
    pub fn label(&mut self, value: Option<ExprId>, span: Span) -> Result<()> {
        let mut value = value.map(|value| self.integer(value, "a case")).transpose()?;
        let is_nested = !self.is_among_cases();
        let as_switch = |region| if let &mut Region::Switch(ref mut switch) = region { Some(switch) } else { None };
        let Some(switch) = self.body.regions.iter_mut().rev().find_map(as_switch) else {
            fail!(span, "this label is in no switch")
        };
        self.body.has_nested_labels |= is_nested;
        // What comes before the first label never runs, but it may declare variables.
        let is_first = switch.has_no_labels() && !is_nested;
        let skipped = if is_first { self.body.statements.split_off(switch.start) } else { Vec::new() };
        if let (Some(narrow), None) = (&mut value, switch.wide) {
            let fits = (i64::from(i32::MIN)..=u32::MAX.into()).contains(narrow);
            require!(fits, span, "this case does not fit in `{}`", switch.scalar.name());
            *narrow = (*narrow as u32).into();
        }
        require!(switch.labels.insert(value), span, "the switch has this label already");
        let statement = match (value, switch.wide) {
            (None, _) => Statement::Default,
            (Some(value), None) => Statement::Case(value as u32),
            (Some(value), Some(wide)) => {
                let ordinal = switch.labels.len() as u32;
                self.add_wide_case(wide, value, ordinal, span);
                Statement::Case(ordinal)
            }
        };
        self.push(statement, span);
        for (statement, span) in skipped {
            if let Statement::Declare(local, _) = statement
                && self.program.locals[local].is_among_cases
            {
                self.push(Statement::Declare(local, None), span);
            }
        }
        Ok(())
    }
}
