//! Whether `[unroll(n)]` ends a loop after `n` iterations.
//!
//! DXC cuts a loop short only if LLVM can rotate it, so that its one way back is a test. Any other loop runs on.

use crate::{
    options::Version,
    token::Span,
    tree::{ExprId, ExprKind, Program, Statement, Storage},
    types::Ty,
};

/// The most loads and operations in a test that LLVM copies to rotate a loop.
const MAX_COPIED: u32 = 13;

/// `rest` starts after the loop's own statement.
pub fn is_cut_short(program: &Program, version: Version, rest: &[(Statement, Span)]) -> bool {
    // The regions that are open inside the loop, each with whether it is a loop itself.
    let mut inner: Vec<bool> = Vec::new();
    let (mut continues, mut steps, mut is_continuing) = (false, false, false);
    for &(statement, _) in rest {
        match statement {
            Statement::If(..) | Statement::Switch(..) => inner.push(false),
            Statement::Loop(..) => inner.push(true),
            Statement::End if inner.pop().is_none() => break,
            Statement::Continue if !inner.contains(&true) => continues = true,
            Statement::Continuing if inner.is_empty() => is_continuing = true,
            Statement::While(_) if inner.is_empty() && is_continuing => return true,
            Statement::Evaluate(_) if inner.is_empty() && is_continuing => steps = true,
            _ => {}
        }
    }
    let test = match *rest {
        [(Statement::While(test), _), ..] | [(Statement::If(test, _), _), (Statement::Break, _), ..] => test,
        _ => return false,
    };
    (steps || !continues) && Rotation { program, version, budget: MAX_COPIED }.copies(test)
}

struct Rotation<'a> {
    program: &'a Program,
    version: Version,
    budget: u32,
}

impl Rotation<'_> {
    /// Whether an expression is one short run of code that touches no resource.
    fn copies(&mut self, id: ExprId) -> bool {
        let program = self.program;
        let (cost, operands): (u32, &[ExprId]) = match &program[id].kind {
            ExprKind::Constant(_) => (0, &[]),
            ExprKind::Global(global) if matches!(program.globals[*global].storage, Storage::Uniform(_)) => (0, &[]),
            ExprKind::Local(_) | ExprKind::Global(_) => (1, &[]),
            &ExprKind::Index(resource, _) if program.types.family(program[resource].ty).is_some() => return false,
            &ExprKind::Convert(whole) | &ExprKind::Contents(whole) => return self.copies_converted(whole),
            &ExprKind::Binary(op, ..) if op.is_logical() && self.version >= Version::V2021 => return false,
            &ExprKind::Field(whole, _) | &ExprKind::Swizzle(whole, _) | &ExprKind::Unary(_, whole) => (1, &[whole]),
            &ExprKind::Index(a, b) | &ExprKind::Binary(_, a, b) | &ExprKind::Assign(a, b) | &ExprKind::Comma(a, b) => {
                (1, &[a, b])
            }
            &ExprKind::Update { target, value, .. } => (2, &[target, value]),
            &ExprKind::Select(condition, a, b) | &ExprKind::Conditional(condition, a, b)
                if !is_short_circuit(program, [a, b]) =>
            {
                (1, &[condition, a, b])
            }
            &ExprKind::Construct(parts) => (1, &program[parts]),
            &ExprKind::Intrinsic(_, arguments) => (3, &program[arguments]),
            &ExprKind::Call(callee, arguments) => match *program.body(callee) {
                [(Statement::Return(Some(result)), _)] => (1, &[&program[arguments], &[result]].concat()),
                _ => return false,
            },
            _ => return false,
        };
        let Some(left) = self.budget.checked_sub(cost) else { return false };
        self.budget = left;
        operands.iter().all(|&operand| self.copies(operand))
    }

    /// As [`Self::copies`], past any number of conversions, which cost nothing and so would not bound the recursion.
    fn copies_converted(&mut self, mut id: ExprId) -> bool {
        while let ExprKind::Convert(inner) | ExprKind::Contents(inner) = self.program[id].kind {
            id = inner;
        }
        self.copies(id)
    }
}

/// `a && b` and `a || b` are conditionals with one side that is a constant `bool`.
fn is_short_circuit(program: &Program, sides: [ExprId; 2]) -> bool {
    let is_truth = |side: ExprId| {
        matches!(program[side].kind, ExprKind::Constant(_)) && program.types.same(program[side].ty, Ty::BOOL)
    };
    sides.into_iter().any(is_truth)
}
