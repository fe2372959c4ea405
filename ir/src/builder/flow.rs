use super::{Builder, optional};
use crate::{Error, Function, FunctionData, FunctionForm, Inst, InstId, Operand, Result, Type, Value, op::Op};

/// How a region should be compiled. None changes what it computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hint {
    /// Keep an `if` or `switch` as a branch.
    Branch,
    /// Run every arm of an `if` or `switch`, and choose between the results.
    Flatten,
    /// Unroll a loop, if constants end it within 1024 iterations.
    Unroll,
    /// Keep a loop as one.
    Loop,
}

impl Hint {
    pub(crate) const NAMES: [(Self, &str); 4] =
        [(Self::Branch, "branch"), (Self::Flatten, "flatten"), (Self::Unroll, "unroll"), (Self::Loop, "loop")];
}

/// Functions and control flow.
///
/// Each `begin_function`, `begin_if`, `begin_loop` and `begin_switch` is closed by [`end`](Self::end). A value can be
/// used only in the region that made it, and the regions inside that; carry it out through a variable.
impl Builder {
    /// Starts a function. Calls to it are inlined, so it may take pointers, resources and ray queries.
    pub fn begin_function(&mut self, name: &str, parameters: &[Type], result: Type) -> Result<Function> {
        let function = self.declare_function(name, parameters, result)?;
        self.regions.open_function();
        for &ty in parameters {
            let inst = Inst { op: Op::Parameter, precise: false, hint: None, ty, first_operand: 0, operand_count: 0 };
            self.contents.set_span(InstId::at(self.contents.insts.len()), &self.span);
            self.contents.insts.push(inst);
        }
        self.contents.functions[function.index()].insts.end += parameters.len();
        Ok(function)
    }

    pub(super) fn declare_function(&mut self, name: &str, parameters: &[Type], result: Type) -> Result<Function> {
        self.check_outside_function()?;
        self.check_name(name)?;
        let types = &self.contents.types;
        for &parameter in parameters {
            self.placed(if parameter == Type::VOID { types.check_data(parameter) } else { types.check(parameter) })?;
        }
        if result != Type::VOID {
            self.placed(types.check_data(result))?;
        }
        let start = self.contents.insts.len();
        self.contents.functions.push(FunctionData {
            name: self.spares.name(name),
            parameters: parameters.to_vec(),
            result,
            symbol: None,
            form: FunctionForm::default(),
            is_outlined: false,
            insts: start..start,
            inlined_length: 0,
            span: self.span,
            source: None,
        });
        Ok(Function::at(self.contents.functions.len() - 1))
    }

    /// A parameter of the current function, counted from zero.
    pub fn parameter(&self, index: usize) -> Result<Value> {
        let function = self
            .contents
            .functions
            .last()
            .filter(|function| index < function.parameters.len().min(function.insts.len()));
        let function = function.ok_or_else(|| Error::new(format!("there is no parameter {index}")).at(self.span))?;
        let id = InstId::at(function.insts.start + index);
        Ok(Value::of_inst(id, function.parameters[index], self.regions.outermost_scope(), self.contents.maker))
    }

    /// The types of a function's parameters and of its result, or `None` if this builder has no such function.
    pub fn signature(&self, function: Function) -> Option<(&[Type], Type)> {
        self.contents.functions.get(function.index()).map(|function| (&function.parameters[..], function.result))
    }

    /// Calls a function that has ended, which rules out recursion.
    pub fn call(&mut self, function: Function, arguments: &[Value]) -> Result<Value> {
        self.push_all(
            Op::Call,
            Type::VOID,
            [Value::unowned(Operand::Function(function))].into_iter().chain(arguments.iter().copied()),
        )
    }

    /// Whether the current function cannot end without coming to the next instruction.
    #[doc(hidden)]
    pub fn is_on_every_path(&self) -> bool {
        self.regions.is_on_every_path()
    }

    /// Leaves the current function.
    pub fn return_(&mut self, value: Option<Value>) -> Result<()> {
        self.effect(Op::Return, &[optional(value)])
    }

    /// Starts the code that runs if `condition` holds.
    pub fn begin_if(&mut self, condition: impl Into<Value>) -> Result<()> {
        self.effect(Op::If, &[condition.into()])
    }

    /// Starts the code that runs if the condition does not hold.
    pub fn begin_else(&mut self) -> Result<()> {
        self.effect(Op::Else, &[])
    }

    /// Starts code that repeats until it breaks or returns.
    pub fn begin_loop(&mut self) -> Result<()> {
        self.effect(Op::Loop, &[Value::ABSENT])
    }

    /// Starts a loop that also ends after about 2⁶⁴ rounds, so that no driver may take it to be endless.
    #[doc(hidden)]
    pub fn begin_bounded_loop(&mut self) -> Result<()> {
        self.effect(Op::Loop, &[true.into()])
    }

    /// Starts the end of a loop's body, where `continue_` leads. It sees the values made before the first `continue_`.
    pub fn begin_continuing(&mut self) -> Result<()> {
        self.effect(Op::Continuing, &[])
    }

    /// Starts a choice by an `i32` or `u32`. As in C, a case that does not break falls into the next.
    pub fn begin_switch(&mut self, selector: impl Into<Value>) -> Result<()> {
        self.effect(Op::Switch, &[selector.into()])
    }

    /// Starts the code for these bits of the selector.
    pub fn begin_case(&mut self, values: &[u32]) -> Result<()> {
        self.push_all(Op::Case, Type::VOID, values.iter().map(|&value| value.into())).map(drop)
    }

    /// Starts the code for every value that has no case.
    pub fn begin_default(&mut self) -> Result<()> {
        self.effect(Op::Default, &[])
    }

    /// Gives a hint to the `if`, `switch` or loop that has just begun.
    pub fn hint(&mut self, hint: Hint) -> Result<()> {
        let (fitting, wanted): (&[Op], _) = match hint {
            Hint::Branch | Hint::Flatten => (&[Op::If, Op::Switch], "an `if` or `switch`"),
            Hint::Unroll | Hint::Loop => (&[Op::Loop], "a `loop`"),
        };
        let Some(opener) = self.contents.insts.last_mut().filter(|inst| fitting.contains(&inst.op)) else {
            let name = Hint::NAMES[hint as usize].1;
            return Err(Error::new(format_args!("the hint `{name}` belongs at the start of {wanted}")).at(self.span));
        };
        opener.hint = Some(hint);
        Ok(())
    }

    /// Leaves the innermost loop or switch.
    pub fn break_(&mut self) -> Result<()> {
        self.effect(Op::Break, &[])
    }

    /// Skips the rest of the innermost loop's body.
    pub fn continue_(&mut self) -> Result<()> {
        self.effect(Op::Continue, &[])
    }

    /// Ends the innermost function, if, loop or switch.
    pub fn end(&mut self) -> Result<()> {
        self.effect(Op::End, &[])
    }
}
