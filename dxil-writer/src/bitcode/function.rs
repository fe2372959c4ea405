//! Function bodies: the hot path.

use arrayvec::ArrayVec;
use dixel_spec::bitcode::{BinaryOp, Block, abbreviation, inst, metadata};

use super::{
    Numbered, abbreviations,
    metadata::attachment_kind,
    stream::{Encoding::*, Field, OpenBlock, Stream, width_for},
};
use crate::low::{Function, Inst, Mark, Module, Op, Ty, TypeData, Val};

const ID_WIDTH: u32 = 4;

const fn id(abbreviation: u32) -> Field {
    Field::fixed(abbreviation, ID_WIDTH)
}

const fn head(code: u32, count: u32) -> Field {
    Field::head(ID_WIDTH, code, count)
}

/// Whether an element pointer may say `inbounds`, after which a driver need not guard against an index past the end.
/// Shaders do read past the end of their variables, so that is promised only of constants and of resources' indices.
fn is_in_bounds(module: &Module, gep: &Inst) -> bool {
    let is_resource = matches!(module.types.get(module.types.pointee(gep.ty).0), Some(TypeData::Struct { .. }));
    is_resource || module.operands_of(gep)[2..].iter().all(|&index| module[index].op == Op::Number)
}

#[inline(always)]
fn write_binary(stream: &mut Stream, op: BinaryOp, mark: Mark, distances: [u32; 2]) {
    if mark == Mark::Fast {
        stream.pair(id(abbreviations::FAST_BINARY), distances, Field::fixed(op as u32, 3));
    } else {
        stream.pair(id(abbreviations::BINARY), distances, Field::fixed(op as u32, 4));
    }
}

impl Numbered<'_> {
    /// Numbers the arguments, results and blocks of a function, and starts its block.
    #[inline(always)]
    pub(super) fn enter_function(&mut self, stream: &mut Stream, function: &Function) -> OpenBlock {
        let body = self.module.body(function.value);
        // As locals, the tables stay in registers; and with one length, one bounds check serves two of them.
        let (insts, _) = self.module.tables();
        let numbers = &mut self.numbers[..insts.len()];
        let first_local = self.order.len() as u32;
        function.arguments().zip(first_local..).for_each(|(value, number)| numbers[value.index()] = number);
        let (mut results, mut blocks) = (first_local + function.arguments().len() as u32, 0);
        for &value in body {
            let inst = &insts[value.index()];
            numbers[value.index()] = results;
            results += u32::from(inst.ty != Ty::VOID);
            if inst.op == Op::Label {
                std::hint::cold_path();
                numbers[value.index()] = blocks;
                blocks += 1;
            }
        }
        self.distance_width = width_for(results as usize);

        let block = stream.enter(Block::Function, ID_WIDTH);
        let (attributes, convention) = (Literal(0), Literal(inst::CALL_EXPLICIT_TYPE));
        let (ty, distance) = (Fixed(self.type_width), Fixed(self.distance_width));
        stream.define(&[Literal(inst::CALL), attributes, convention, ty, Array, distance]);
        stream.put_both(head(inst::DECLARE_BLOCKS, 1), Field::vbr6(blocks));
        block
    }

    pub(super) fn write_function(&mut self, stream: &mut Stream, function: &Function) {
        let block = self.enter_function(stream, function);
        let body = self.module.body(function.value);
        let (insts, pool) = self.module.tables();
        let numbers = &self.numbers[..insts.len()];
        stream.locally(
            #[inline(always)]
            |stream| {
                for &value in body {
                    let inst = &insts[value.index()];
                    let here = numbers[value.index()];
                    // These are the commonest, so they take no jump by their kind.
                    if let Op::Binary(op) = inst.op
                        && let Some(&[a, b]) = pool[inst.operand_range().start..].first_chunk()
                    {
                        write_binary(stream, op, inst.mark, [here - numbers[a.index()], here - numbers[b.index()]]);
                    } else {
                        self.write_inst(stream, inst, &pool[inst.operand_range()], numbers, here);
                    }
                }
            },
        );
        self.write_attachments(stream, body);
        stream.leave(block);
    }

    /// `here` is the number that the instruction's result has, or would have.
    #[inline(always)]
    pub(super) fn write_inst(&self, stream: &mut Stream, inst: &Inst, operands: &[Val], numbers: &[u32], here: u32) {
        let (module, number) = (self.module, |value: Val| numbers[value.index()]);
        let distance = |value: Val| here - number(value);
        let relative = |value: Val| Field::vbr6(distance(value));
        let at = |index: usize| relative(operands[index]);
        let fixed_type = |ty: Ty| Field::fixed(ty.0, self.type_width);
        let is_fast = inst.mark == Mark::Fast;
        match inst.op {
            Op::Label => {}
            Op::Binary(op) => {
                let &[a, b] = operands else { unreachable!("a binary operation has two operands") };
                write_binary(stream, op, inst.mark, [distance(a), distance(b)]);
            }
            Op::Call(_) | Op::CallImport => {
                let before = id(abbreviations::CALL).then(fixed_type(module[operands[0]].function_type()));
                stream.array(before, operands, self.distance_width, distance);
            }
            Op::ExtractValue(index) => {
                stream.put_both(
                    id(abbreviations::EXTRACT_VALUE).then(Field::vbr(distance(operands[0]), 4)),
                    Field::vbr(index.into(), 3),
                );
            }
            Op::Cast(op) => {
                stream.put_both(
                    id(abbreviations::CAST).then(at(0)),
                    fixed_type(inst.ty).then(Field::fixed(op as u32, 4)),
                );
            }
            Op::Compare(predicate) => {
                stream.put(head(inst::COMPARE, 3 + u32::from(is_fast)).then(at(0)));
                let flags = if is_fast { Field::small(inst::FAST) } else { Field::default() };
                stream.put(at(1).then(Field::vbr6(predicate as u32)).then(flags));
            }
            Op::Select => {
                stream.put(head(inst::SELECT, 3).then(at(0)));
                stream.numbers(&operands[1..3], distance);
            }
            Op::Branch => {
                stream.put(head(inst::BRANCH, operands.len() as u32).then(Field::vbr6(number(operands[0]))));
                if let [_, otherwise, condition] = *operands {
                    stream.vbr6(number(otherwise));
                    stream.put(relative(condition));
                }
            }
            Op::Phi => {
                let head = id(abbreviation::NONE).then(Field::small(inst::PHI));
                stream.put_both(head.then(Field::vbr6(operands.len() as u32 + 1)), Field::vbr6(inst.ty.0));
                for pair in operands.chunks_exact(2) {
                    let source = number(pair[0]);
                    let signed = here.abs_diff(source) << 1 | u32::from(source > here);
                    stream.numbers(&[signed, number(pair[1])], |field| field);
                }
            }
            Op::Gep => {
                let in_bounds = Field::fixed(is_in_bounds(module, inst).into(), 1);
                let whole = module.types.pointee(module[operands[0]].ty).0;
                stream.put(
                    id(abbreviations::GEP)
                        .then(in_bounds)
                        .then(fixed_type(whole))
                        .then(Field::vbr6(operands.len() as u32)),
                );
                stream.numbers(operands, distance);
            }
            Op::Load => {
                let tail = fixed_type(inst.ty).then(Field::fixed(self.alignment(inst.ty), 4 + 1));
                stream.put_both(id(abbreviations::LOAD).then(at(0)), tail);
            }
            Op::Store => {
                stream.put(head(inst::STORE, 4).then(at(0)));
                stream.put(at(1).then(Field::small(self.alignment(module[operands[1]].ty))).then(Field::small(0)));
            }
            Op::Switch => {
                stream.begin_record(inst::SWITCH, operands.len() + 1);
                stream.put(Field::vbr6(module[operands[0]].ty.0).then(at(0)));
                stream.numbers(&operands[1..], number);
            }
            Op::Return if operands.is_empty() => stream.put(id(abbreviations::RETURN_VOID)),
            Op::Return => stream.put(id(abbreviations::RETURN_VALUE).then(at(0))),
            Op::Unreachable => stream.put(id(abbreviations::UNREACHABLE)),
            _ => {
                let mut fields = ArrayVec::new();
                let code = self.rare_record(inst, here, &mut fields);
                stream.begin_record(code, fields.len());
                stream.numbers(&fields, |field| field);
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
                let alignment = self.alignment(ty);
                fields.extend([ty.0, Ty::I32.0, self.number(operands[0]), alignment | inst::ALLOCA_EXPLICIT_TYPE]);
                return inst::ALLOCA;
            }
            Op::Atomic(op) => (inst::ATOMIC_RMW, &[op as u32, volatile, order, scope]),
            Op::CompareExchange => (inst::COMPARE_EXCHANGE, &[volatile, order, scope, order, 0]),
            Op::ExtractElement => (inst::EXTRACT_ELEMENT, &[]),
            Op::InsertElement => (inst::INSERT_ELEMENT, &[]),
            Op::ShuffleVector => (inst::SHUFFLE_VECTOR, &[]),
            _ => unreachable!("only instructions are in blocks"),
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
                stream.rare_record(metadata::ATTACHMENT, &[position, kind, node.0]);
            }
        }
        stream.leave(block);
    }
}
