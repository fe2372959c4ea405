use super::{Builder, optional};
use crate::{Error, Function, FunctionData, Inst, InstId, Operand, Result, Type, Value, op::Op};

/// Functions and control flow.
///
/// Each `begin_function`, `begin_if`, `begin_loop` and `begin_switch` is closed by [`end`](Self::end). A value can be
/// used only in the region that made it, and the regions inside that; carry it out through a variable.
impl Builder {
    /// Starts a function. Calls to it are inlined, so it may take pointers, resources and ray queries.
    pub fn begin_function(&mut self, name: &str, parameters: &[Type], result: Type) -> Result<Function> {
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
            name: name.to_owned(),
            parameters: parameters.to_vec(),
            result,
            insts: start..start,
            inlined_length: 0,
            written_globals: Vec::new(),
            span: self.span,
        });
        self.regions.open_function();
        for &ty in parameters {
            self.append(Inst { op: Op::Parameter, precise: false, ty, first_operand: 0, operand_count: 0 });
        }
        Ok(Function::at(self.contents.functions.len() - 1))
    }

    /// A parameter of the current function, counted from zero.
    pub fn parameter(&self, index: usize) -> Result<Value> {
        let function = self.contents.functions.last().filter(|function| index < function.parameters.len());
        let function = function.ok_or_else(|| Error::new(format!("there is no parameter {index}")).at(self.span))?;
        Ok(Value(Operand::Inst(InstId::at(function.insts.start + index))))
    }

    /// Calls a function that has ended, which rules out recursion.
    pub fn call(&mut self, function: Function, arguments: &[Value]) -> Result<Value> {
        self.push(Op::Call, Type::VOID, &[&[Value(Operand::Function(function))], arguments].concat())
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
        self.effect(Op::Loop, &[])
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
        self.effect(Op::Case, &values.iter().map(|&value| value.into()).collect::<Vec<_>>())
    }

    /// Starts the code for every value that has no case.
    pub fn begin_default(&mut self) -> Result<()> {
        self.effect(Op::Default, &[])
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
