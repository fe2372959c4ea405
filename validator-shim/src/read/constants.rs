//! Constant blocks, of the module and of functions.

use dixel_spec::bitcode::constant as code;

use super::{Reader, unrotate};
use crate::{
    bitstream::{Result, bail, ensure},
    module::{Cast, Def, MAX_POINTER_STEPS, Span, Type, TypeId, ValueId},
};

const STRING: u32 = 8;
const ZERO_TERMINATED_STRING: u32 = 9;
const GEP: u32 = 12;
const GEP_IN_BOUNDS: u32 = 20;

impl Reader<'_> {
    pub(super) fn constants(&mut self) -> Result<()> {
        let (first, promises) = (self.module.values.len(), self.promises.len());
        let mut ty = self.module.types.intern(Type::Int(32));
        while let Some(code) = self.next_record()? {
            if code == code::SET_TYPE {
                ty = self.ty(self.fields::<1>()?[0])?;
                ensure!(self.module[ty].is_sized(), "a constant has a type that no value can have");
            } else {
                let def = self.constant(code, ty)?;
                self.define(ty, def);
            }
        }
        self.keep_promises(promises)?;
        (first..self.module.values.len()).try_for_each(|value| self.check_constant(ValueId::new(value)))
    }

    fn constant(&mut self, code: u32, ty: TypeId) -> Result<Def> {
        let shape = &self.module[ty];
        let narrow = |number: u64| number & u64::MAX.unbounded_shr(64 - shape.bits());
        Ok(match code {
            code::UNDEF => Def::Undef,
            code::NULL if shape.is_int() => Def::Int(0),
            code::NULL if shape.is_float() => Def::Float(0),
            code::NULL => Def::Null,
            code::INTEGER if shape.is_int() => Def::Int(narrow(unrotate(self.fields::<1>()?[0]))),
            code::FLOAT if shape.is_float() => Def::Float(narrow(self.fields::<1>()?[0])),
            code::AGGREGATE if shape.member_count() == Some(self.record.len() as u64) => {
                let start = self.module.operands.len();
                for index in 0..self.record.len() {
                    let member = self.module[ty].member(index as u64).expect("the members were counted");
                    let value = self.expect(self.value_id(self.record[index]), member)?;
                    self.module.operands.push(value);
                }
                Def::Aggregate(Span::since(start, &self.module.operands))
            }
            code::DATA | STRING | ZERO_TERMINATED_STRING => {
                self.record.extend((code == ZERO_TERMINATED_STRING).then_some(0));
                let bits = shape.member(0).filter(|_| !shape.is_struct()).map_or(0, |ty| self.module[ty].bits());
                let fits = bits >= 8 && shape.member_count() == Some(self.record.len() as u64);
                ensure!(fits, "a constant's data does not fit its type");
                let numbers = self.record.iter().map(|number| number & u64::MAX >> (64 - bits));
                Def::Data(Span::append(&mut self.module.numbers, numbers))
            }
            code::CAST => {
                let [cast, from, value] = self.fields()?;
                let from = self.ty(from)?;
                let Some(cast) = Cast::from_code(cast).filter(|&cast| self.module.can_cast(cast, from, ty)) else {
                    bail!("a constant cast does not suit its types");
                };
                Def::Cast(cast, self.expect(self.value_id(value), from)?)
            }
            GEP | GEP_IN_BOUNDS if self.record.len() >= 2 => {
                let (start, first_pair) = (self.module.operands.len(), self.record.len() % 2);
                for pair in (first_pair..self.record.len()).step_by(2) {
                    let ty = self.ty(self.record[pair])?;
                    let value = self.expect(self.value_id(self.record[pair + 1]), ty)?;
                    self.module.operands.push(value);
                }
                if first_pair == 1 {
                    let pointee = self.module[self.ty(self.record[1])?].pointee();
                    ensure!(pointee == Some(self.ty(self.record[0])?), "an element pointer misnames its base's type");
                }
                Def::Gep { in_bounds: code == GEP_IN_BOUNDS, operands: Span::since(start, &self.module.operands) }
            }
            _ => bail!("record {code} is no constant of its type"),
        })
    }

    /// What can be checked only when the whole block is known.
    fn check_constant(&self, value: ValueId) -> Result<()> {
        let module = &self.module;
        let operands = match module[value].def {
            Def::Aggregate(members) => &module[members],
            Def::Cast(_, ref source) => std::slice::from_ref(source),
            Def::Gep { operands, .. } => {
                let (base, indices) = (module[operands][0], &module[operands][1..]);
                let are_plain = indices.iter().all(|&index| matches!(module[index].def, Def::Int(_) | Def::Undef));
                ensure!(are_plain, "a constant element pointer has an index that is no plain integer");
                let ty = module.element_pointer(module[base].ty, indices)?;
                ensure!(ty == *module.type_of(value), "a constant element pointer has the wrong type");
                &module[operands]
            }
            _ => return Ok(()),
        };
        ensure!(operands.iter().all(|&operand| module[operand].def.is_constant()), "a constant holds a variable");
        let mut chain = std::iter::successors(Some(value), |&value| module.source_of(value));
        ensure!(chain.nth(MAX_POINTER_STEPS).is_none(), "constant expressions nest too deeply");
        Ok(())
    }
}
