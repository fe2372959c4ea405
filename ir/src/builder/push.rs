//! The one door through which instructions enter, and are verified.

use super::Builder;
use crate::{
    Code, Error, Inst, InstId, Operand, Result, Type, Value, ensure, limits,
    op::{Op, Pattern},
    verify::{self, Scope},
};

impl Builder {
    pub(crate) fn effect(&mut self, op: Op, operands: &[Value]) -> Result<()> {
        self.push(op, Type::VOID, operands).map(drop)
    }

    /// Verifies and appends an instruction. `given` is the result's type for an operation that takes one.
    #[doc(hidden)]
    #[inline(never)]
    pub fn push(&mut self, op: Op, given: Type, operands: &[Value]) -> Result<Value> {
        self.push_inline(op, given, operands)
    }

    /// As [`Self::push`], for two operands. Most arithmetic has that many, and needs little of the verifier.
    #[doc(hidden)]
    #[inline(never)]
    pub fn push_binary(&mut self, op: Op, operands: &[Value; 2]) -> Result<Value> {
        if op.is_plain() { self.push_inline(op, Type::VOID, operands) } else { self.push(op, Type::VOID, operands) }
    }

    /// As [`Self::push`], for the commonest operations. With a constant `op`, little is left of the verifier.
    #[inline(always)]
    pub(super) fn push_inline(&mut self, op: Op, given: Type, operands: &[Value]) -> Result<Value> {
        let first_operand = self.contents.operands.len() as u32;
        let (ty, scope) = self.admit(op, given, operands).map_err(|error| self.refuse(error, op, first_operand))?;
        let id = InstId::at(self.contents.insts.len());
        let operand_count = operands.len() as u32;
        self.contents.insts.push(Inst { op, precise: self.precise, hint: None, ty, first_operand, operand_count });
        self.contents.set_span(id, &self.span);
        Ok(Value::of_inst(id, ty, scope, self.contents.maker))
    }

    pub(super) fn push_all(&mut self, op: Op, given: Type, operands: impl IntoIterator<Item = Value>) -> Result<Value> {
        let mut list = std::mem::take(&mut self.spares.operands);
        list.extend(operands);
        let outcome = self.push(op, given, &list);
        list.clear();
        self.spares.operands = list;
        outcome
    }

    /// As [`Self::push`] for a plain operation, where a scalar beside vectors or matrices stands for each component.
    #[inline]
    pub(crate) fn push_broadcasting(&mut self, op: Op, operands: &[Value]) -> Result<Value> {
        let is_mixed = operands.windows(2).any(|pair| pair[0].ty() != pair[1].ty());
        let broadcast = is_mixed.then(|| self.broadcast(op, operands)).flatten();
        broadcast.unwrap_or_else(|| self.push(op, Type::VOID, operands))
    }

    /// `None` if no scalar stands beside something wider.
    fn broadcast(&mut self, op: Op, operands: &[Value]) -> Option<Result<Value>> {
        let patterns = op.patterns();
        let generic = |position: usize| {
            self.type_of(operands[position])?.numeric().filter(|_| patterns[position] == Pattern::Generic)
        };
        let widest = (0..operands.len()).filter_map(generic).find(|shape| shape.scalars() > 1)?;
        let is_scalar = |&position: &usize| generic(position).is_some_and(|shape| shape.ty() == widest.scalar.ty());
        let scalars: Vec<_> = (0..operands.len()).filter(is_scalar).collect();
        let mut operands = operands.to_vec();
        (!scalars.is_empty()).then(|| {
            self.all_or_nothing(|b| {
                for position in scalars {
                    operands[position] = b.construct(widest.ty(), &[operands[position]])?;
                }
                b.push(op, Type::VOID, &operands)
            })
        })
    }

    /// Takes back the instructions of a step that fails. None of them may be a marker.
    pub(super) fn all_or_nothing<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (insts, operands) = (self.contents.insts.len(), self.contents.operands.len());
        let length = self.contents.functions.last().map(|function| function.inlined_length);
        step(self).inspect_err(|_| {
            if let Some((function, length)) = self.contents.functions.last_mut().zip(length) {
                function.insts.end -= self.contents.insts.len() - insts;
                function.inlined_length = length;
            }
            self.contents.insts.truncate(insts);
            self.contents.spans.truncate(insts);
            self.contents.operands.truncate(operands);
        })
    }

    /// Takes back the operands of a faulty instruction, and says where it is.
    #[cold]
    fn refuse(&mut self, error: Error, op: Op, first_operand: u32) -> Error {
        self.contents.operands.truncate(first_operand as usize);
        let error = error.reworded(|message| format!("`{}`: {message}", op.name())).at(self.span);
        let next = InstId::at(self.contents.insts.len());
        if self.regions.is_empty() { error } else { self.contents.locate(error, next) }
    }

    /// Verifies an instruction, stores its operands, and counts it to its function. Gives its result's type and scope.
    #[inline(always)]
    fn admit(&mut self, op: Op, given: Type, operands: &[Value]) -> Result<(Type, Scope)> {
        let has_room = operands.len() <= limits::OPERANDS && self.contents.insts.len() < limits::INSTRUCTIONS;
        if self.regions.is_empty() || !has_room {
            return Err(self.lack_of_room(operands.len()));
        }
        let mut has_resources = false;
        for &value in operands {
            if let Some((used, scope)) = value.as_inst()
                && value.maker() == self.contents.maker
                && self.regions.is_open(scope)
            {
                self.contents.operands.push(Operand::Inst(used));
            } else if let Some(literal) = value.as_literal() {
                self.contents.operands.push(Operand::Literal(literal));
            } else if value.is_absent() {
                self.contents.operands.push(Operand::Absent);
            } else {
                has_resources |= self.store_other_operand(value)?;
            }
        }
        let ty = verify::inst(&mut self.contents, op, given, operands, has_resources)?;
        let weight = self.contents.weight(op, ty, operands);
        let Some(function) = self.contents.functions.last_mut() else {
            unreachable!("an open region is in a function")
        };
        let length = function.inlined_length + weight;
        if length >= limits::INLINED_SCALARS {
            return Err(too_long(&function.name));
        }
        let scope = self.regions.step(op, operands, function.result)?;
        function.insts.end += 1;
        function.inlined_length = length;
        Ok((ty, scope))
    }

    #[cold]
    fn lack_of_room(&self, operands: usize) -> Error {
        if self.regions.is_empty() {
            Error::new("instructions belong inside a function")
        } else if operands > limits::OPERANDS {
            Error::of(Code::Limit, format_args!("it has more than {} operands", limits::OPERANDS))
        } else {
            Error::of(Code::Limit, format_args!("a module has at most {} instructions", limits::INSTRUCTIONS))
        }
    }

    /// Checks and stores any operand. Tells whether it is a resource.
    #[inline(never)]
    fn store_other_operand(&mut self, value: Value) -> Result<bool> {
        ensure!(self.has(value), "an operand belongs to another module");
        ensure!(self.sees(value), "an operand was made in a region or function that has ended");
        let operand = value.operand();
        self.contents.operands.push(operand);
        Ok(matches!(operand, Operand::Resource(_)))
    }
}

#[cold]
fn too_long(function: &str) -> Error {
    let most = limits::INLINED_SCALARS;
    Error::of(Code::Limit, format_args!("`{function}` has over {most} scalar operations once its calls are inlined"))
}
