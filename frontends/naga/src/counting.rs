//! Recognising the loops that count up to a bound. They end by themselves, so they need no guard against running for ever.

use naga::{BinaryOperator, Block, Expression, Function, Handle, Literal, LocalVariable, Module, Statement};

use crate::limits::for_each_block;

/// Steps and inclusive bounds up to this cannot make a counter wrap, whether or not it is signed.
const SMALL: i64 = 1 << 29;

pub struct Loop<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
    pub body: &'a Block,
    pub continuing: &'a Block,
}

impl Loop<'_> {
    /// Whether it is `for (; i < n; i++)`, or has a small constant bound and step, and nothing else can change `i`.
    pub fn counts_to_an_end(&self) -> bool {
        self.counter().is_some_and(|counter| !self.may_write(counter))
    }

    fn counter(&self) -> Option<Handle<LocalVariable>> {
        let is_code = |statement: &&Statement| !matches!(statement, Statement::Emit(_));
        let Statement::If { condition, accept, reject } = self.body.iter().find(is_code)? else { return None };
        let Expression::Binary { op, left, right: bound } = self.function.expressions[*condition] else { return None };
        let counter =
            self.loaded(left, self.body).filter(|_| accept.is_empty() && matches!(reject[..], [Statement::Break]))?;

        let mut steps = self.continuing.iter().filter(is_code);
        let (&Statement::Store { pointer, value }, None) = (steps.next()?, steps.next()) else { return None };
        let Expression::Binary { op: BinaryOperator::Add, left, right: step } = self.function.expressions[value] else {
            return None;
        };
        let step = self.small(step).filter(|&step| step > 0)?;
        let cannot_wrap = match op {
            BinaryOperator::Less => step == 1 || self.small(bound).is_some(),
            BinaryOperator::LessEqual => self.small(bound).is_some(),
            _ => false,
        };
        let steps_counter =
            self.variable(pointer) == Some(counter) && self.loaded(left, self.continuing) == Some(counter);
        (cannot_wrap && steps_counter).then_some(counter)
    }

    fn variable(&self, pointer: Handle<Expression>) -> Option<Handle<LocalVariable>> {
        if let Expression::LocalVariable(variable) = self.function.expressions[pointer] { Some(variable) } else { None }
    }

    /// The variable that `value` is loaded from, if that happens anew in `block`.
    fn loaded(&self, value: Handle<Expression>, block: &Block) -> Option<Handle<LocalVariable>> {
        let Expression::Load { pointer } = self.function.expressions[value] else { return None };
        let emits = |statement: &Statement| matches!(statement, Statement::Emit(range) if range.index_range().contains(&(value.index() as u32)));
        self.variable(pointer).filter(|_| block.iter().any(emits))
    }

    /// The value of a small 32-bit integer constant.
    fn small(&self, value: Handle<Expression>) -> Option<i64> {
        let expression = match &self.function.expressions[value] {
            &Expression::Constant(constant) => &self.module.global_expressions[self.module.constants[constant].init],
            own => own,
        };
        let number = match *expression {
            Expression::Literal(Literal::I32(number)) => number.into(),
            Expression::Literal(Literal::U32(number)) => number.into(),
            _ => return None,
        };
        (number <= SMALL).then_some(number)
    }

    fn may_write(&self, counter: Handle<LocalVariable>) -> bool {
        let (is_counter, mut blocks) = (|&pointer: &_| self.variable(pointer) == Some(counter), vec![self.body]);
        while let Some(block) = blocks.pop() {
            for statement in block {
                match statement {
                    Statement::Store { pointer, .. } if is_counter(pointer) => return true,
                    Statement::Call { arguments, .. } if arguments.iter().any(is_counter) => return true,
                    _ => for_each_block(statement, |inner| blocks.push(inner)),
                }
            }
        }
        false
    }
}
