//! Removing dead code and aliases, and legalising what folding has made invalid.
//!
//! Most operands stand before their users, so one pass backwards finds most of what is live. It leaves the rest to a
//! worklist: what goes around a loop, through a variable, or into a branch.

use dixel_spec::{
    bitcode::BinaryOp,
    ops::{Attribute, DxOp},
};

use super::{Function, Inst, Module, Op, Ty, TypeData, Val, branches::SweptBlock};

impl Module {
    pub fn sweep(&mut self) {
        let mut code = std::mem::take(&mut self.code);
        let is_only_function = self.functions.iter().filter(|function| function.is_defined()).count() == 1;
        for position in 0..self.functions.len() {
            let Function { value, body, .. } = self.functions[position];
            if body.len > 0 {
                let kept = self.sweep_function(value, &mut code[body.range()], is_only_function);
                self.functions[position].body = body.part(0, kept as u32);
            }
        }
        self.code = code;
    }

    /// Moves what is live to the start of `body`, and gives its length.
    fn sweep_function(&mut self, function: Val, body: &mut [Val], is_only_function: bool) -> usize {
        let mut pending = std::mem::take(&mut self.pending);
        let mut blocks = std::mem::take(&mut self.swept_blocks);
        pending.push(function);
        if self.has_stores {
            self.defer_stores(body, is_only_function);
        }
        self.keep_effects(body, &mut blocks, &mut pending);
        self.number_blocks(body, &mut blocks);
        self.keep_control_flow(body, &mut blocks, &mut pending);
        if self.has_stops() {
            self.list_harmless(self.function(function).stage, body, &blocks, &mut pending);
            self.keep_control_flow(body, &mut blocks, &mut pending);
        }
        self.skip_dead_blocks(body, &blocks);
        self.variables.end_function();

        let live = &self.live[..];
        let first_dead = body.iter().take_while(|value| live[value.index()]).count();
        let mut kept = first_dead;
        for index in first_dead..body.len() {
            body[kept] = body[index];
            kept += usize::from(live[body[index].index()]);
        }
        self.pending = pending;
        self.swept_blocks = blocks;
        kept
    }

    /// Keeps the effects of a function and the earlier instructions that they need. Any with other needs becomes
    /// pending. On the way it lists the blocks, last first.
    #[inline(never)]
    fn keep_effects(&mut self, body: &[Val], blocks: &mut Vec<SweptBlock>, pending: &mut Vec<Val>) {
        self.cover_new_values();
        blocks.clear();
        let (insts, pool) = (&self.insts[..], &self.operands[..]);
        let live = &mut self.live[..insts.len()];
        for (position, &value) in body.iter().enumerate().rev() {
            let inst = &insts[value.index()];
            if inst.op == Op::Label {
                blocks.push(SweptBlock::at(position));
            } else if live[value.index()] || is_effect(inst.op) {
                live[value.index()] = true;
                for &operand in &pool[inst.operand_range()] {
                    if live[operand.index()] {
                        continue;
                    }
                    // An older instruction stands earlier, so this pass has yet to reach it.
                    if operand >= value || is_indirect(insts[operand.index()].op) {
                        pending.push(value);
                        break;
                    }
                    live[operand.index()] = true;
                }
                if inst.op == Op::Alloca || may_be_invalid(inst.op) {
                    pending.push(value);
                }
            }
        }
    }

    /// Makes a value, and all that it needs, reach the output.
    #[inline]
    pub fn keep(&mut self, value: Val) {
        match self.live.get_mut(value.index()) {
            Some(is_live)
                if matches!(self.insts[value.index()].op, Op::Number | Op::Undef | Op::Words | Op::Function) =>
            {
                *is_live = true
            }
            _ => self.keep_with_needs(value),
        }
    }

    #[inline(never)]
    fn keep_with_needs(&mut self, value: Val) {
        let mut pending = std::mem::take(&mut self.pending);
        pending.push(value);
        self.keep_all(&mut pending);
        self.pending = pending;
    }

    /// Metadata makes many numbers and keeps each at once, so there is room to spare for them.
    pub(super) fn cover_new_values(&mut self) {
        const SPARE: usize = 64;
        if self.live.len() < self.insts.len() {
            self.live.resize(self.insts.len() + SPARE, false);
        }
    }

    pub(super) fn keep_all(&mut self, pending: &mut Vec<Val>) {
        self.cover_new_values();
        while let Some(value) = pending.pop() {
            let inst = self[value];
            self.live[value.index()] = true;
            if inst.has_operands() {
                self.keep_operands(&inst, pending);
            }
            match inst.op {
                Op::Alloca => pending.extend(self.variables.stores_to(value)),
                Op::Global => {
                    pending.extend(self.variables.stores_to(value));
                    pending.extend(self.globals[inst.position()].initializer);
                }
                Op::Call(DxOp::CBufferLoadLegacy) => self.legalise_row(value),
                op if may_be_invalid(op) => self.legalise(value),
                _ => {}
            }
        }
    }

    /// Replaces those that are aliases. Any that becomes live and has needs of its own becomes pending.
    #[inline]
    fn keep_operands(&mut self, inst: &Inst, pending: &mut Vec<Val>) {
        // As locals, the tables stay in registers.
        let (insts, operands) = (&self.insts[..], &mut self.operands[..]);
        let live = &mut self.live[..insts.len()];
        for slot in inst.operand_range() {
            let mut operand = operands[slot];
            if live[operand.index()] {
                continue;
            }
            while insts[operand.index()].op == Op::Alias {
                operand = operands[insts[operand.index()].operand_range().start];
                operands[slot] = operand;
            }
            if !std::mem::replace(&mut live[operand.index()], true) && insts[operand.index()].op != Op::Number {
                pending.push(operand);
            }
        }
    }

    /// The validator refuses a constant zero divisor and a constant index past the end, even where they never run.
    /// Their results are unspecified, so any other constant will do.
    #[inline(never)]
    fn legalise(&mut self, value: Val) {
        match self[value].op {
            Op::Binary(_) if self[value].ty.is_float() => self.divides_floats = true,
            Op::Binary(_) if self.as_bits(self.operands(value)[1]) == Some(0) => {
                self.replace_operand(value, 1, self[value].ty, 1);
            }
            Op::Gep => {
                let mut ty = self.types.pointee(self[self.operands(value)[0]].ty).0;
                for position in 2..self.operands(value).len() {
                    let index = self.as_u32(self.operands(value)[position]).unwrap_or(0);
                    if let Some(TypeData::Array(_, length @ 1..) | TypeData::Vector(_, length)) = self.types.get(ty)
                        && index >= length
                    {
                        self.replace_operand(value, position, Ty::I32, 0);
                    }
                    ty = self.types.element(ty, index);
                }
            }
            _ => {}
        }
    }

    pub(super) fn replace_operand(&mut self, value: Val, index: usize, ty: Ty, bits: u64) {
        let constant = self.number(ty, bits);
        self.keep(constant);
        self.set_operand(value, index, constant);
    }
}

/// Whether it is live even if nothing uses it. For a store, that depends on its variable.
#[inline]
fn is_effect(op: Op) -> bool {
    match op {
        Op::Return | Op::Unreachable | Op::Atomic(_) | Op::CompareExchange | Op::CallImport => true,
        Op::Call(op) => !matches!(op.info().attribute, Attribute::ReadNone | Attribute::ReadOnly),
        _ => false,
    }
}

/// Whether it leads to other values without being an instruction.
#[inline]
fn is_indirect(op: Op) -> bool {
    matches!(op, Op::Aggregate | Op::ConstantCast | Op::ConstantGep | Op::Global | Op::Alias)
}

/// Whether the validator refuses it with some constant operands.
#[inline]
fn may_be_invalid(op: Op) -> bool {
    use BinaryOp::*;
    matches!(op, Op::Gep | Op::Binary(UDiv | Div | URem | Rem))
}
