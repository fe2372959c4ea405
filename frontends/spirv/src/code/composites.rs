//! Taking values apart and putting them together.

use dixel_ir::{Result, Value, bail, ensure};
use spirv::Op;

use crate::{
    binary::{Id, Inst},
    pointers::Index,
    reader::{Few, Reader},
};

/// A component of a shuffle that is left undefined.
const UNDEFINED: u32 = u32::MAX;

impl Reader<'_> {
    #[inline(always)]
    pub(super) fn extract(&mut self, inst: &Inst) -> Result<Value> {
        let whole = self.operand(inst, 2)?;
        inst.rest(3).iter().try_fold(whole, |whole, &index| self.b.extract(whole, index))
    }

    pub(super) fn composite(&mut self, inst: &Inst) -> Result<Value> {
        if inst.op == Op::CompositeConstruct {
            let mut parts = Few::new();
            for id in inst.ids(2) {
                parts.push(self.value(id)?);
            }
            return self.construct(inst.id(0)?, &parts);
        }
        let (first, result) = (self.operand(inst, 2)?, inst.id(0)?);
        match inst.op {
            Op::CompositeInsert => {
                ensure!(inst.operands.len() <= crate::limits::NESTING as usize + 6, "a value has no such part");
                self.operand(inst, 3).and_then(|whole| self.inserted(whole, inst.rest(4), first))
            }
            Op::CompositeConstructReplicateEXT => {
                let (ty, count) = (self.ty(result)?, self.module.part_count(result)?.unwrap_or(0));
                self.b.construct(ty, &vec![first; count as usize])
            }
            Op::VectorShuffle => self.shuffle(inst, first),
            Op::VectorExtractDynamic => {
                let index = self.index_into(self.type_of(inst.id(2)?)?, Index::Computed(inst.id(3)?))?;
                self.b.extract(first, index)
            }
            Op::VectorInsertDynamic => {
                let (component, index) =
                    (self.operand(inst, 3)?, self.index_into(result, Index::Computed(inst.id(4)?))?);
                self.b.insert(first, index, component)
            }
            Op::CopyLogical => self.as_type(first, result),
            _ => {
                let (if_true, if_false) = (self.operand(inst, 3)?, self.operand(inst, 4)?);
                self.b.select(first, if_true, if_false)
            }
        }
    }

    fn inserted(&mut self, whole: Value, path: &[u32], part: Value) -> Result<Value> {
        let changed = match *path {
            [] => return Ok(part),
            [_] => part,
            [index, ref rest @ ..] => {
                self.b.extract(whole, index).and_then(|inner| self.inserted(inner, rest, part))?
            }
        };
        self.b.insert(whole, path[0], changed)
    }

    fn shuffle(&mut self, inst: &Inst, first: Value) -> Result<Value> {
        let length = self.b.shape(first)?.scalars();
        let indices: Few<_> = inst.rest(4).iter().map(|&index| if index == UNDEFINED { 0 } else { index }).collect();
        if indices.iter().all(|&index| index < length) {
            return self.b.swizzle(first, &indices);
        }
        let second = self.operand(inst, 3)?;
        let pick = |&index: &u32| {
            if index < length { self.b.extract(first, index) } else { self.b.extract(second, index - length) }
        };
        let components = indices.iter().map(pick).collect::<Result<Few<_>>>()?;
        self.ty(inst.id(0)?).and_then(|ty| self.b.construct(ty, &components))
    }

    /// A value as one of a type that differs only in names and layouts.
    fn as_type(&mut self, value: Value, wanted: Id) -> Result<Value> {
        let ty = self.ty(wanted)?;
        if self.b.type_of(value) == Some(ty) {
            return Ok(value);
        }
        let Some(count) = self.module.part_count(wanted)? else {
            bail!("a value is copied to a type that is not like its own")
        };
        let part = |index| {
            self.b.extract(value, index).and_then(|part| self.as_type(part, self.module.part(wanted, Some(index))?))
        };
        let parts = (0..count).map(part).collect::<Result<Vec<_>>>()?;
        self.construct(wanted, &parts)
    }
}
