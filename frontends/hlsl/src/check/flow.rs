//! Whether control can fall off the end of a function.

use dixel_ir::op::Op;

use crate::{
    builtin::Action,
    token::Span,
    tree::{ExprId, ExprKind, Program, Statement},
    types::Ty,
};

struct Region {
    opener: Statement,
    was_reached: bool,
    /// Whether control can get past its end other than from its last statement.
    exits: bool,
    continues: bool,
    /// Whether every value has a branch: there is an `else` or `default`, or the selector is an enum.
    is_total: bool,
}

pub fn reaches_end(program: &Program, statements: &[(Statement, Span)]) -> bool {
    let may_be =
        |condition: ExprId, value| !matches!(program[condition].kind, ExprKind::Constant(it) if it.is_true() != value);
    let (mut regions, mut is_reached): (Vec<Region>, _) = (Vec::new(), true);
    for &(statement, _) in statements {
        match (statement, regions.last_mut()) {
            (Statement::If(..) | Statement::Loop(..) | Statement::Switch(..), _) => {
                let is_total = matches!(statement, Statement::Switch(selector, _)
                    if matches!(program[selector].kind, ExprKind::Convert(it) if matches!(program[it].ty, Ty::Enum(_))));
                regions.push(Region {
                    opener: statement,
                    was_reached: is_reached,
                    exits: false,
                    continues: false,
                    is_total,
                });
                is_reached &= !matches!(statement, Statement::If(condition, _) if !may_be(condition, true));
            }
            (Statement::Else, Some(region @ &mut Region { opener: Statement::If(condition, _), .. })) => {
                (region.exits, region.is_total) = (is_reached, true);
                is_reached = region.was_reached && may_be(condition, false);
            }
            (Statement::Case(_) | Statement::Default, _) => {
                if let Some(switch) = regions.iter_mut().rfind(|region| matches!(region.opener, Statement::Switch(..)))
                {
                    switch.is_total |= matches!(statement, Statement::Default);
                    is_reached = switch.was_reached;
                }
            }
            (Statement::Continuing, Some(region)) => is_reached |= region.continues,
            (Statement::While(_), Some(region)) => region.exits |= is_reached,
            (Statement::Break | Statement::Continue, _) => {
                let is_break = matches!(statement, Statement::Break);
                let is_target = |it: &&mut Region| {
                    matches!((it.opener, is_break), (Statement::Loop(..), _) | (Statement::Switch(..), true))
                };
                if let Some(target) = regions.iter_mut().rfind(is_target) {
                    *(if is_break { &mut target.exits } else { &mut target.continues }) |=
                        std::mem::take(&mut is_reached);
                }
            }
            (Statement::Return(_), _) => is_reached = false,
            (Statement::Evaluate(call), _) => {
                is_reached &=
                    !matches!(program[call].kind, ExprKind::Intrinsic(Action::Op(Op::IgnoreHit | Op::AcceptHit), _));
            }
            (Statement::End, Some(region)) => {
                let is_skipped = region.was_reached && !region.is_total;
                is_reached = region.exits
                    || match region.opener {
                        Statement::If(condition, _) => is_reached || (is_skipped && may_be(condition, false)),
                        Statement::Switch(..) => is_reached || is_skipped,
                        _ => false,
                    };
                regions.pop();
            }
            _ => {}
        }
    }
    is_reached
}
