//! Removing dead code and aliases, and legalising what folding has made invalid.

use std::cell::Cell;

use dixel_spec::{
    bitcode::BinaryOp,
    ops::{Attribute, DxOp},
};

use super::{Function, Inst, Module, Op, Ty, TypeData, Val};

impl Module {
    fn is_root(&self, value: Val) -> bool {
        match self[value].op {
            Op::Return | Op::Unreachable => true,
            Op::Store | Op::Atomic(_) | Op::CompareExchange | Op::CallImport => true,
            Op::Call(op) => !matches!(op.info().attribute, Attribute::ReadNone | Attribute::ReadOnly),
            _ => false,
        }
    }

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
        blocks.clear();
        for (position, &value) in body.iter().enumerate() {
            let op = self[value].op;
            match op {
                Op::Label => self.note_block(body, position, &mut blocks),
                Op::Store if self.defer_store(value, is_only_function) => {}
                _ if self.is_root(value) => pending.push(value),
                _ => {}
            }
        }
        if !self.has_stops() {
            self.promote_constant_arrays(body);
        }
        self.keep_control_flow(body, &mut blocks, &mut pending);
        if self.has_stops() {
            self.list_harmless(self.function(function).stage, body, &blocks, &mut pending);
            self.keep_control_flow(body, &mut blocks, &mut pending);
        }
        self.skip_dead_blocks(body, &blocks);
        self.variables.end_function();

        let live = &self.live[..];
        let mut kept = body.iter().take_while(|value| live[value.index()]).count();
        for index in kept..body.len() {
            body[kept] = body[index];
            kept += usize::from(live[body[index].index()]);
        }
        self.pending = pending;
        self.swept_blocks = blocks;
        kept
    }

    /// Makes a value, and all that it needs, reach the output.
    #[inline]
    pub fn keep(&mut self, value: Val) {
        match self.live.get_mut(value.index()) {
            Some(is_live) if matches!(self.insts[value.index()].op, Op::Number | Op::Undef) => *is_live = true,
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
    fn cover_new_values(&mut self) {
        const SPARE: usize = 64;
        if self.live.len() < self.insts.len() {
            self.live.resize(self.insts.len() + SPARE, false);
        }
    }

    pub(super) fn keep_all(&mut self, pending: &mut Vec<Val>) {
        self.cover_new_values();
        while let Some(value) = self.keep_plain(pending) {
            match self[value].op {
                Op::Alloca => pending.extend(self.variables.stores_to(value)),
                Op::Global => {
                    pending.extend(self.variables.stores_to(value));
                    pending.extend(self.globals[self[value].position()].initializer);
                }
                _ => self.legalise(value),
            }
        }
    }

    /// Keeps pending values and their operands, until it has kept one that needs more than that.
    #[inline(never)]
    fn keep_plain(&mut self, pending: &mut Vec<Val>) -> Option<Val> {
        let live = &mut self.live[..self.insts.len()];
        loop {
            let value = pending.pop()?;
            let inst = &self.insts[value.index()];
            live[value.index()] = true;
            if inst.has_operands() {
                keep_operands(inst, &self.insts, &mut self.operands, live, pending);
            }
            if let Op::Alloca
            | Op::Global
            | Op::Gep
            | Op::Binary(BinaryOp::UDiv | BinaryOp::Div | BinaryOp::URem | BinaryOp::Rem)
            | Op::Call(DxOp::CBufferLoadLegacy) = inst.op
            {
                return Some(value);
            }
        }
    }

    /// The validator refuses a constant zero divisor and a constant index past the end, even where they never run.
    /// Their results are unspecified, so any other constant will do.
    fn legalise(&mut self, value: Val) {
        match self[value].op {
            Op::Binary(_) if self[value].ty.is_float() => self.divides_floats = true,
            Op::Binary(_) if self.as_bits(self.operands(value)[1]) == Some(0) => {
                self.replace_operand(value, 1, self[value].ty, 1);
            }
            Op::Call(DxOp::CBufferLoadLegacy) => self.legalise_row(value),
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

/// Replaces those that are aliases. Any that becomes live and may have needs of its own becomes pending.
#[inline]
fn keep_operands(inst: &Inst, insts: &[Inst], pool: &mut [Val], live: &mut [bool], pending: &mut Vec<Val>) {
    let pool = Cell::from_mut(pool).as_slice_of_cells();
    for slot in &pool[inst.operand_range()] {
        while !live[slot.get().index()] {
            let (operand, inst) = (slot.get(), &insts[slot.get().index()]);
            if inst.op == Op::Alias {
                slot.set(pool[inst.operand_range().start].get());
                continue;
            }
            live[operand.index()] = true;
            if inst.op != Op::Number {
                pending.push(operand);
            }
            break;
        }
    }
}
