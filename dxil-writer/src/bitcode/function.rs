//! Function bodies: the hot path.

use arrayvec::ArrayVec;
use dixel_spec::bitcode::{Block, abbreviation, inst, metadata};

use super::{
    Numbered, abbreviations,
    stream::{Field, Stream},
    tables::attachment_kind,
};
use crate::low::{Function, Inst, Mark, Op, Ty, Val};

const ID_WIDTH: u32 = 4;

const fn id(abbreviation: u32) -> Field {
    Field::fixed(abbreviation, ID_WIDTH)
}

/// The start of a record with no abbreviation.
const fn head(code: u32, count: u32) -> Field {
    id(abbreviation::NONE).then(Field::small(code)).then(Field::small(count))
}

/// A call's attributes, convention and function type.
pub fn call_prefix(function: &Function) -> Field {
    Field::small(0).then(Field::vbr6(inst::CALL_EXPLICIT_TYPE)).then(Field::vbr6(function.ty.0))
}

fn alignment(ty: Ty) -> u32 {
    (ty.bits() / 8).ilog2() + 1
}

impl Numbered<'_> {
    pub(super) fn write_function(&mut self, stream: &mut Stream, function: &Function) {
        let (module, body) = (self.module, self.module.body(function.value));
        let first_result = self.first_local + function.arguments().len() as u32;
        function.arguments().zip(self.first_local..).for_each(|(value, number)| self.numbers[value.index()] = number);
        let (mut results, mut blocks) = (first_result, 0);
        for &value in body {
            let inst = &module[value];
            let is_label = inst.op == Op::Label;
            self.numbers[value.index()] = if is_label { blocks } else { results };
            blocks += u32::from(is_label);
            results += u32::from(inst.ty != Ty::VOID);
        }

        let block = stream.enter(Block::Function, ID_WIDTH);
        stream.record(inst::DECLARE_BLOCKS, &[blocks]);
        stream.locally(|stream| {
            for &value in body {
                self.write_inst(stream, &module[value], self.number(value));
            }
        });
        self.write_attachments(stream, body);
        stream.leave(block);
    }

    /// `here` is the number that the instruction's result has, or would have.
    #[inline(always)]
    fn write_inst(&self, stream: &mut Stream, inst: &Inst, here: u32) {
        let module = self.module;
        let operands = module.operands_of(inst);
        let relative = |value: Val| Field::vbr6(here - self.number(value));
        let at = |index: usize| relative(operands[index]);
        let fixed_type = |ty: Ty| Field::fixed(ty.0, self.type_width);
        let is_fast = inst.mark == Mark::Fast;
        match inst.op {
            Op::Label => {}
            Op::Binary(op) => {
                let (abbreviation, tail) = if is_fast {
                    (abbreviations::BINARY_WITH_FLAGS, Field::fixed(op as u32 | inst::FAST << 4, 11))
                } else {
                    (abbreviations::BINARY, Field::fixed(op as u32, 4))
                };
                stream.put(id(abbreviation).then(at(0)));
                stream.put(at(1).then(tail));
            }
            Op::Call(_) | Op::CallImport => {
                stream.put(
                    id(abbreviation::NONE).then(Field::small(inst::CALL)).then(Field::vbr6(operands.len() as u32 + 3)),
                );
                stream.put(self.call_prefixes[module[operands[0]].position()]);
                stream.numbers(operands, |operand| here - self.number(operand));
            }
            Op::ExtractValue(index) => {
                stream.put(head(inst::EXTRACT_VALUE, 2).then(at(0)).then(Field::fixed(index.into(), 6)))
            }
            Op::Cast(op) => {
                stream.put(id(abbreviations::CAST).then(at(0)));
                stream.put(fixed_type(inst.ty).then(Field::fixed(op as u32, 4)));
            }
            Op::Compare(predicate) => {
                stream.put(head(inst::COMPARE, 3 + u32::from(is_fast)).then(at(0)));
                let flags = if is_fast { Field::small(inst::FAST) } else { Field::default() };
                stream.put(at(1).then(Field::vbr6(predicate as u32)).then(flags));
            }
            Op::Select => {
                stream.put(head(inst::SELECT, 3).then(at(0)));
                stream.put(at(1));
                stream.put(at(2));
            }
            Op::Branch => {
                stream.put(head(inst::BRANCH, operands.len() as u32).then(Field::vbr6(self.number(operands[0]))));
                if let [_, otherwise, condition] = *operands {
                    stream.vbr6(self.number(otherwise));
                    stream.put(relative(condition));
                }
            }
            Op::Phi => {
                stream.put(
                    id(abbreviation::NONE).then(Field::small(inst::PHI)).then(Field::vbr6(operands.len() as u32 + 1)),
                );
                stream.vbr6(inst.ty.0);
                for pair in operands.chunks_exact(2) {
                    let source = self.number(pair[0]);
                    stream.vbr6(here.abs_diff(source) << 1 | u32::from(source > here));
                    stream.vbr6(self.number(pair[1]));
                }
            }
            Op::Gep => {
                let (in_bounds, whole) = (Field::fixed(1, 1), module.types.pointee(module[operands[0]].ty).0);
                stream.put(
                    id(abbreviations::GEP)
                        .then(in_bounds)
                        .then(fixed_type(whole))
                        .then(Field::vbr6(operands.len() as u32)),
                );
                stream.numbers(operands, |operand| here - self.number(operand));
            }
            Op::Load => {
                stream.put(id(abbreviations::LOAD).then(at(0)));
                stream.put(fixed_type(inst.ty).then(Field::fixed(alignment(inst.ty), 4 + 1)));
            }
            Op::Store => {
                stream.put(head(inst::STORE, 4).then(at(0)));
                stream.put(at(1).then(Field::small(alignment(module[operands[1]].ty))).then(Field::small(0)));
            }
            Op::Switch => {
                stream.begin_record(inst::SWITCH, operands.len() + 1);
                stream.put(Field::vbr6(module[operands[0]].ty.0).then(at(0)));
                stream.numbers(&operands[1..], |operand| self.number(operand));
            }
            Op::Return if operands.is_empty() => stream.put(id(abbreviations::RETURN_VOID)),
            Op::Return => stream.put(id(abbreviations::RETURN_VALUE).then(at(0))),
            Op::Unreachable => stream.put(id(abbreviations::UNREACHABLE)),
            _ => {
                let mut fields = ArrayVec::new();
                let code = self.rare_record(inst, here, &mut fields);
                stream.begin_record(code, fields.len());
                fields.iter().for_each(|&field| stream.vbr6(field));
            }
        }
    }

    /// Gives the record's code. It takes no stream, so that the hot loop's can stay in registers.
    #[inline(never)]
    fn rare_record(&self, inst: &Inst, here: u32, fields: &mut ArrayVec<u32, 8>) -> u32 {
        let (module, operands) = (self.module, self.module.operands_of(inst));
        let relative = operands.iter().map(|&operand| here - self.number(operand));
        let (volatile, order, scope) = (0, inst::SEQUENTIALLY_CONSISTENT, inst::CROSS_THREAD);
        let (code, tail): (u32, &[u32]) = match inst.op {
            Op::Alloca => {
                let ty = module.types.pointee(inst.ty).0;
                let alignment = module.types.layout(ty, false).1.ilog2() + 1;
                fields.extend([ty.0, Ty::I32.0, self.number(operands[0]), alignment | inst::ALLOCA_EXPLICIT_TYPE]);
                return inst::ALLOCA;
            }
            Op::Atomic(op) => (inst::ATOMIC_RMW, &[op as u32, volatile, order, scope]),
            Op::CompareExchange => (inst::COMPARE_EXCHANGE, &[volatile, order, scope, order, 0]),
            Op::ExtractElement => (inst::EXTRACT_ELEMENT, &[]),
            Op::InsertElement => (inst::INSERT_ELEMENT, &[]),
            op => unreachable!("{op:?} is no instruction"),
        };
        fields.extend(relative.chain(tail.iter().copied()));
        code
    }

    fn write_attachments(&mut self, stream: &mut Stream, body: &[Val]) {
        if self.attachments.is_empty() {
            return;
        }
        let block = stream.enter(Block::Attachments, 3);
        let insts = body.iter().map(|&value| &self.module[value]).filter(|inst| inst.op != Op::Label);
        for (inst, position) in insts.zip(0..) {
            if let Some(kind) = attachment_kind(inst.mark)
                && let Some(node) = self.attachments.split_off_first()
            {
                stream.record(metadata::ATTACHMENT, &[position, kind, node.0]);
            }
        }
        stream.leave(block);
    }
}
