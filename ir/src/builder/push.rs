//! The one door through which instructions enter, and are verified.

use super::Builder;
use crate::{
    Inst, InstId, Operand, Result, Type, Value, bail, ensure, limits,
    op::{Op, Pattern},
    verify::{self},
};

impl Builder {
    pub(crate) fn effect(&mut self, op: Op, operands: &[Value]) -> Result<()> {
        self.push(op, Type::VOID, operands).map(drop)
    }

    /// Verifies and appends an instruction. `given` is the result's type for an operation that takes one.
    #[doc(hidden)]
    pub fn push(&mut self, op: Op, given: Type, operands: &[Value]) -> Result<Value> {
        self.push_all(op, given, operands.iter().copied())
    }

    #[inline]
    pub(super) fn push_all(
        &mut self,
        op: Op,
        given: Type,
        operands: impl Iterator<Item = Value> + Clone,
    ) -> Result<Value> {
        let (first_operand, maker) = (self.contents.operands.len(), self.contents.maker);
        let are_ours = operands.clone().all(|value| value.suits(maker));
        self.contents.operands.extend(operands.map(|value| value.0));
        self.push_stored(op, given, first_operand, are_ours)
    }

    /// As [`Self::push`] for a plain operation, where a scalar beside vectors or matrices stands for each component.
    #[inline]
    pub(crate) fn push_broadcasting(&mut self, op: Op, operands: &[Value]) -> Result<Value> {
        let is_mixed = operands.windows(2).any(|pair| self.type_of(pair[0]) != self.type_of(pair[1]));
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

    /// Takes back the instructions of a step that fails. None of them may be a marker, or write a global.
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
            self.regions.forget_from(insts);
        })
    }

    fn push_stored(&mut self, op: Op, given: Type, first_operand: usize, are_ours: bool) -> Result<Value> {
        let (precise, operand_count) = (self.precise, (self.contents.operands.len() - first_operand) as u32);
        // It is built twice, since patching its type in memory would stall the processor.
        let inst = |ty| Inst { op, precise, hint: None, ty, first_operand: first_operand as u32, operand_count };
        match self.verify(inst(given), are_ours) {
            Ok((ty, length)) => Ok(self.append(inst(ty), length)),
            Err(error) => {
                self.contents.operands.truncate(first_operand);
                let error = error.reworded(|message| format!("`{}`: {message}", op.name())).at(self.span);
                let next = InstId::at(self.contents.insts.len());
                Err(if self.regions.is_empty() { error } else { self.contents.locate(error, next) })
            }
        }
    }

    /// Gives the result's type, and the function's new length.
    #[inline(always)]
    fn verify(&mut self, inst: Inst, are_ours: bool) -> Result<(Type, u32)> {
        ensure!(!self.regions.is_empty(), "instructions belong inside a function");
        ensure!(
            inst.operand_count as usize <= limits::OPERANDS,
            Limit,
            "it has more than {} operands",
            limits::OPERANDS
        );
        ensure!(are_ours, "an operand belongs to another module");
        let mut has_resources = false;
        for &operand in self.contents.operands(&inst) {
            match operand {
                Operand::Inst(used) if self.regions.sees(used) => {}
                Operand::Literal(_) | Operand::Absent => {}
                _ => {
                    verify::rare_operand(&self.contents, operand)?;
                    has_resources |= matches!(operand, Operand::Resource(_));
                }
            }
        }
        let ty = verify::inst(&mut self.contents, &inst, has_resources)?;
        let operands = self.contents.operands(&inst);
        let Some(function) = self.contents.functions.last() else { bail!("instructions belong inside a function") };
        ensure!(
            self.contents.insts.len() < limits::INSTRUCTIONS,
            Limit,
            "a module has at most {} instructions",
            limits::INSTRUCTIONS
        );
        let length = function.inlined_length + self.contents.weight(inst.op, ty, operands);
        ensure!(
            length < limits::INLINED_SCALARS,
            Limit,
            "`{}` has over {} scalar operations once its calls are inlined",
            function.name,
            limits::INLINED_SCALARS
        );
        self.regions.step(inst.op, operands, function.result)?;
        Ok((ty, length))
    }

    #[inline(always)]
    pub(super) fn append(&mut self, inst: Inst, inlined_length: u32) -> Value {
        let id = InstId::at(self.contents.insts.len());
        self.regions.define();
        self.contents.insts.push(inst);
        self.contents.spans.push(self.span);
        if let Some(function) = self.contents.functions.last_mut() {
            (function.insts.end, function.inlined_length) = (function.insts.end + 1, inlined_length);
        }
        if matches!(inst.op, Op::Store | Op::Copy) || inst.op.lends_for_writing() {
            self.note_written_globals(&inst);
        }
        self.own(Operand::Inst(id))
    }

    fn note_written_globals(&mut self, inst: &Inst) {
        let Some(function) = self.contents.functions.last_mut() else { return };
        let mut writes = std::mem::take(&mut function.writes);
        let contents = &self.contents;
        for pointer in contents.written_pointers(inst) {
            if let Operand::Global(global) = contents.root(pointer) {
                insert_sorted(&mut writes.globals, global);
            }
        }
        if let &[Operand::Function(callee), ..] = contents.operands(inst)
            && !contents.function(callee).writes.is_empty()
        {
            insert_sorted(&mut writes.callees, callee);
        }
        if let Some(function) = self.contents.functions.last_mut() {
            function.writes = writes;
        }
    }
}

fn insert_sorted<T: Ord>(set: &mut Vec<T>, item: T) {
    if let Err(position) = set.binary_search(&item) {
        set.insert(position, item);
    }
}
