//! The block of constants, which are all the module's.

use dixel_spec::bitcode::{Block, CastOp, constant};

use super::{
    Numbered, abbreviations,
    stream::{Field, Stream},
};
use crate::low::{Inst, Op, Ty, TypeData, Width};

const ID_WIDTH: u32 = 4;

const fn id(abbreviation: u32) -> Field {
    Field::fixed(abbreviation, ID_WIDTH)
}

/// Bits in chunks of six.
#[inline(always)]
fn write_bits(stream: &mut Stream, before: Field, bits: u64) {
    match u32::try_from(bits) {
        Ok(word) => stream.put_both(before, Field::vbr6(word)),
        Err(_) => write_long(stream, before, bits, 6),
    }
}

#[inline(always)]
fn write_long(stream: &mut Stream, before: Field, bits: u64, width: u32) {
    std::hint::cold_path();
    stream.put(before);
    stream.locally(|stream| stream.long_vbr(bits, width));
}

#[inline(always)]
fn write_number(stream: &mut Stream, number: &Inst) {
    if number.ty.is_float() && number.bits() != 0 {
        return write_bits(stream, Field::head(ID_WIDTH, constant::FLOAT, 1), number.bits());
    }
    write_integer(stream, number.signed());
}

#[inline(always)]
fn write_integer(stream: &mut Stream, signed: i64) {
    if signed == 0 {
        return stream.put(id(abbreviations::NULL));
    }
    let sign_last = signed.unsigned_abs() << 1 | u64::from(signed < 0);
    match u32::try_from(sign_last) {
        Ok(word) => stream.put(id(abbreviations::INTEGER).then(Field::vbr(word, 8))),
        Err(_) => write_long(stream, id(abbreviations::INTEGER), sign_last, 8),
    }
}

impl Numbered<'_> {
    pub(super) fn write_constants(&self, stream: &mut Stream) {
        let block = stream.enter(Block::Constants, ID_WIDTH);
        let set_type = |ty: Ty| id(abbreviations::SET_TYPE).then(Field::fixed(ty.0, self.type_width));
        for (width, integers) in Width::ALL.into_iter().zip(&self.module.metadata.integers) {
            if !integers.all.is_empty() {
                stream.put(set_type(width.ty()));
                integers.all.iter().for_each(|&integer| write_integer(stream, integer.into()));
            }
        }
        let mut current = Ty::VOID;
        for &value in self.order.constants {
            let inst = &self.module[value];
            if std::mem::replace(&mut current, inst.ty) != inst.ty {
                stream.put(set_type(inst.ty));
            }
            match inst.op {
                Op::Number => write_number(stream, inst),
                Op::Undef => stream.put(Field::head(ID_WIDTH, constant::UNDEF, 0)),
                Op::Words => stream.locally(|stream| stream.rare_record(constant::DATA, self.module.words_of(inst))),
                _ => stream.locally(|stream| self.write_composite(stream, inst)),
            }
        }
        stream.leave(block);
    }

    /// A constant that is made of others.
    #[inline(never)]
    fn write_composite(&self, stream: &mut Stream, inst: &Inst) {
        let (module, operands) = (self.module, self.module.operands_of(inst));
        let is_sequence = matches!(module.types.get(inst.ty), Some(TypeData::Array(..) | TypeData::Vector(..)));
        match inst.op {
            Op::ConstantGep => {
                stream.begin_record(constant::IN_BOUNDS_GEP, 1 + 2 * operands.len());
                stream.vbr6(module.types.pointee(module[operands[0]].ty).0.0);
                operands.iter().flat_map(|&it| [module[it].ty.0, self.number(it)]).for_each(|it| stream.vbr6(it));
            }
            Op::ConstantCast => {
                let pointer = operands[0];
                stream
                    .rare_record(constant::CAST, &[CastOp::Bitcast as u32, module[pointer].ty.0, self.number(pointer)]);
            }
            _ if operands.iter().all(|&element| module.as_bits(element) == Some(0)) => {
                stream.put(id(abbreviations::NULL));
            }
            _ if is_sequence && !matches!(module[operands[0]].ty, Ty::I1 | Ty::F16) => {
                stream.begin_record(constant::DATA, operands.len());
                operands.iter().for_each(|&element| write_bits(stream, Field::default(), module[element].bits()));
            }
            _ => {
                stream.begin_record(constant::AGGREGATE, operands.len());
                operands.iter().for_each(|&element| stream.vbr6(self.number(element)));
            }
        }
    }
}
