//! One instruction record, decoded and typed.

use dixel_spec::bitcode::{BinaryOp, inst as code};

use super::{Reader, decode_alignment, too_short, unrotate};
use crate::{
    bitstream::{Result, bail, ensure},
    module::{BlockId, Cast, Def, Op, Ordering, Type, TypeId, Types, ValueId},
};

const SHUFFLE: u32 = 8;
const INSERT_VALUE: u32 = 27;
const FENCE: u32 = 36;
const LAST_ATOMIC_OP: u64 = 10;
/// In a call's convention: the tail-call hint, `fastcc`, and the mark of an explicit type.
const CALL_MARKS: u64 = 1 | 8 << 1 | code::CALL_EXPLICIT_TYPE as u64;

/// Operands and targets go straight to the ends of the module's pools.
pub(super) struct Decoder<'r, 'a> {
    reader: &'r mut Reader<'a>,
    /// Those that have not been read.
    fields: &'r [u64],
    first_operand: usize,
    block_count: u64,
    returns: TypeId,
}

impl<'r, 'a> Decoder<'r, 'a> {
    pub fn new(reader: &'r mut Reader<'a>, fields: &'r [u64], block_count: u64, returns: TypeId) -> Self {
        Self { first_operand: reader.module.operands.len(), reader, fields, block_count, returns }
    }

    #[inline(always)]
    pub fn decode(mut self, code: u32) -> Result<(Op, TypeId)> {
        let decoded = match code {
            code::CALL => self.call()?,
            code::BINARY => self.binary()?,
            _ => return self.decode_rarer(code),
        };
        self.finish(decoded)
    }

    #[inline(always)]
    fn finish(self, decoded: (Op, TypeId)) -> Result<(Op, TypeId)> {
        ensure!(!self.has_more(), "an instruction has too many operands");
        Ok(decoded)
    }

    /// It is apart, so that the decoder of the common ones stays in registers.
    #[inline(never)]
    fn decode_rarer(mut self, code: u32) -> Result<(Op, TypeId)> {
        let decoded = match code {
            code::COMPARE => self.compare()?,
            code::CAST => {
                let (from, to) = (self.typed_operand()?, self.ty()?);
                match Cast::from_code(self.field()?) {
                    Some(cast) if self.reader.module.can_cast(cast, from, to) => (Op::Cast(cast), to),
                    _ => bail!("a cast does not suit its types"),
                }
            }
            code::SELECT => {
                let ty = self.typed_operand()?;
                self.operand(ty)?;
                let condition = self.typed_operand()?;
                ensure!(
                    condition == Types::BOOL || condition == self.truth_of(ty),
                    "a select has no boolean condition"
                );
                self.operands().rotate_right(1);
                (Op::Select, ty)
            }
            code::PHI => self.phi()?,
            code::EXTRACT_VALUE | INSERT_VALUE => self.member_access(code == INSERT_VALUE)?,
            code::EXTRACT_ELEMENT | code::INSERT_ELEMENT | SHUFFLE => self.vector_access(code)?,
            code::GEP => self.element_pointer()?,
            code::ALLOCA => self.alloca()?,
            code::LOAD | code::STORE => self.memory_access(code == code::STORE)?,
            code::ATOMIC_RMW | code::COMPARE_EXCHANGE | FENCE => self.atomic(code)?,
            code::RETURN | code::BRANCH | code::SWITCH => (self.terminator(code)?, Types::VOID),
            code::UNREACHABLE => (Op::Unreachable, Types::VOID),
            _ => bail!("record {code} is no instruction that DXIL has"),
        };
        self.finish(decoded)
    }

    fn has_more(&self) -> bool {
        !self.fields.is_empty()
    }

    #[inline(always)]
    fn field(&mut self) -> Result<u64> {
        self.fields.split_off_first().copied().ok_or_else(too_short)
    }

    #[inline(always)]
    fn optional_flags(&mut self) -> Result<u8> {
        Ok(if self.has_more() { self.field()? as u8 } else { 0 })
    }

    #[inline(always)]
    fn ty(&mut self) -> Result<TypeId> {
        let number = self.field()?;
        self.reader.ty(number)
    }

    fn shape(&self, ty: TypeId) -> &Type {
        &self.reader.module[ty]
    }

    fn operands(&mut self) -> &mut [ValueId] {
        &mut self.reader.module.operands[self.first_operand..]
    }

    /// The value this far before the next result. A forward reference wraps.
    #[inline]
    fn relative(&self, distance: u64) -> ValueId {
        let next = self.reader.module.values.len() - self.reader.earlier_locals;
        self.reader.value_id((next as u32).wrapping_sub(distance as u32).into())
    }

    #[inline(always)]
    fn push(&mut self, value: ValueId, ty: TypeId) -> Result<()> {
        let value = self.reader.expect(value, ty)?;
        self.reader.module.operands.push(value);
        Ok(())
    }

    /// An operand whose type is known from its place.
    #[inline(always)]
    fn operand(&mut self, ty: TypeId) -> Result<()> {
        let distance = self.field()?;
        self.push(self.relative(distance), ty)
    }

    /// An operand of any type. A forward reference states it.
    #[inline(always)]
    fn typed_operand(&mut self) -> Result<TypeId> {
        let distance = self.field()?;
        let value = self.relative(distance);
        if let Some(defined) = self.reader.module.values.get(value.index()) {
            self.reader.module.operands.push(value);
            return Ok(defined.ty);
        }
        let ty = self.ty()?;
        self.push(value, ty).map(|()| ty)
    }

    fn index_operand(&mut self) -> Result<()> {
        let ty = self.typed_operand()?;
        ensure!(self.shape(ty).is_int(), "an index is no integer");
        Ok(())
    }

    /// A pointer operand, giving what it points to.
    fn pointer_operand(&mut self) -> Result<TypeId> {
        let ty = self.typed_operand()?;
        match self.shape(ty).pointee() {
            Some(pointee) if self.shape(pointee).is_sized() => Ok(pointee),
            _ => bail!("memory is reached through what is no pointer to data"),
        }
    }

    fn target(&mut self) -> Result<()> {
        let block = self.field()?;
        ensure!(block < self.block_count, "block {block} does not exist");
        self.reader.module.targets.push(BlockId::new(block as usize));
        Ok(())
    }

    /// A boolean for each lane of `ty`.
    fn truth_of(&mut self, ty: TypeId) -> TypeId {
        let types = &mut self.reader.module.types;
        types.lanes(ty).map_or(Types::BOOL, |length| types.intern(Type::Vector { element: Types::BOOL, length }))
    }

    #[inline(always)]
    fn call(&mut self) -> Result<(Op, TypeId)> {
        let (attributes, convention) = (self.field()?, self.field()?);
        ensure!(convention & !CALL_MARKS == 0, "a call has an unknown convention");
        let stated = if convention & u64::from(code::CALL_EXPLICIT_TYPE) == 0 { None } else { Some(self.ty()?) };
        let distance = self.field()?;
        let module = &self.reader.module;
        let Some(Def::Function(callee)) = module.values.get(self.relative(distance).index()).map(|value| value.def)
        else {
            bail!("a call is not to a function");
        };
        let ty = module[callee].ty;
        ensure!(stated.is_none_or(|stated| stated == ty), "a call misnames the type of its callee");
        self.reader.attribute_list(attributes, ty)?;
        let Ok(attributes) = attributes.try_into() else { bail!("there are too many attribute lists") };
        let Type::Function { result, parameters } = self.shape(ty).clone() else {
            unreachable!("functions have function types");
        };
        for &parameter in &*parameters {
            self.operand(parameter)?;
        }
        Ok((Op::Call { callee, attributes }, result))
    }

    #[inline(always)]
    fn binary(&mut self) -> Result<(Op, TypeId)> {
        use BinaryOp::*;
        let ty = self.typed_operand()?;
        self.operand(ty)?;
        let code = self.field()?;
        let scalar = self.reader.module.types.scalar(ty);
        const BY_CODE: &[BinaryOp] = &[Add, Sub, Mul, UDiv, Div, URem, Rem, Shl, LShr, AShr, And, Or, Xor];
        let op = match BY_CODE.get(code as usize) {
            Some(&op) if scalar.is_int() || scalar.is_float() && matches!(op, Add | Sub | Mul | Div | Rem) => op,
            _ => bail!("operator {code} does not suit its operands"),
        };
        Ok((Op::Binary { op, flags: self.optional_flags()? }, ty))
    }

    fn compare(&mut self) -> Result<(Op, TypeId)> {
        let ty = self.typed_operand()?;
        self.operand(ty)?;
        let predicate = self.field()?;
        let scalar = self.reader.module.types.scalar(ty);
        let suits = match predicate {
            0..=15 => scalar.is_float(),
            32..=41 => scalar.is_int() || scalar.pointee().is_some(),
            _ => false,
        };
        ensure!(suits, "predicate {predicate} does not suit its operands");
        let flags = if scalar.is_float() { self.optional_flags()? } else { 0 };
        Ok((Op::Compare { predicate: predicate as u8, flags }, self.truth_of(ty)))
    }

    fn phi(&mut self) -> Result<(Op, TypeId)> {
        let ty = self.ty()?;
        ensure!(self.shape(ty).is_sized(), "a phi has a type that no value can have");
        while self.has_more() {
            let distance = unrotate(self.field()?);
            self.push(self.relative(distance), ty)?;
            self.target()?;
        }
        Ok((Op::Phi, ty))
    }

    fn member_access(&mut self, inserts: bool) -> Result<(Op, TypeId)> {
        let whole = self.typed_operand()?;
        let inserted = if inserts { Some(self.typed_operand()?) } else { None };
        let index = self.field()?;
        let member = self.shape(whole).member(index).filter(|_| self.reader.module.types.lanes(whole).is_none());
        match (member, inserted) {
            (Some(member), None) => Ok((Op::ExtractValue(index as u32), member)),
            (Some(_), _) if member == inserted => Ok((Op::InsertValue(index as u32), whole)),
            _ => bail!("an aggregate has no such member {index}"),
        }
    }

    fn vector_access(&mut self, code: u32) -> Result<(Op, TypeId)> {
        let vector = self.typed_operand()?;
        let Type::Vector { element, .. } = *self.shape(vector) else { bail!("a lane is taken of what is no vector") };
        match code {
            code::EXTRACT_ELEMENT => self.index_operand().map(|()| (Op::ExtractElement, element)),
            code::INSERT_ELEMENT => {
                self.operand(element)?;
                self.index_operand().map(|()| (Op::InsertElement, vector))
            }
            _ => {
                self.operand(vector)?;
                let mask = self.typed_operand()?;
                let types = &mut self.reader.module.types;
                let Some(length) = types.lanes(mask).filter(|_| *types.scalar(mask) == Type::Int(32)) else {
                    bail!("a shuffle's mask is no vector of i32");
                };
                Ok((Op::Shuffle, types.intern(Type::Vector { element, length })))
            }
        }
    }

    fn element_pointer(&mut self) -> Result<(Op, TypeId)> {
        let (in_bounds, stated, base) = (self.field()? != 0, self.ty()?, self.typed_operand()?);
        ensure!(self.shape(base).pointee() == Some(stated), "an element pointer misnames its base's type");
        while self.has_more() {
            self.index_operand()?;
        }
        let module = &mut self.reader.module;
        let ty = module.element_pointer(base, &module.operands[self.first_operand + 1..])?;
        Ok((Op::Gep { in_bounds }, module.types.intern(ty)))
    }

    fn alloca(&mut self) -> Result<(Op, TypeId)> {
        let (ty, count_type, count, packed) = (self.ty()?, self.ty()?, self.field()?, self.field()?);
        let is_explicit = packed & u64::from(code::ALLOCA_EXPLICIT_TYPE) != 0;
        let pointee = if is_explicit { Some(ty) } else { self.shape(ty).pointee() };
        let Some(pointee) = pointee.filter(|&ty| self.shape(ty).is_sized()) else { bail!("an alloca has no size") };
        ensure!(self.shape(count_type).is_int(), "an alloca's count is no integer");
        self.push(self.reader.value_id(count), count_type)?;
        let alignment = decode_alignment(packed & !u64::from(code::ALLOCA_EXPLICIT_TYPE))?;
        Ok((Op::Alloca { alignment }, self.reader.module.types.intern(Type::Pointer { pointee, space: 0 })))
    }

    fn memory_access(&mut self, stores: bool) -> Result<(Op, TypeId)> {
        let pointee = self.pointer_operand()?;
        let ty = if stores {
            self.typed_operand()?
        } else if self.fields.len() > 2 {
            self.ty()?
        } else {
            pointee
        };
        ensure!(ty == pointee, "a load or store does not have the type that its pointer points to");
        let (alignment, is_volatile) = (decode_alignment(self.field()?)?, self.field()? != 0);
        self.operands().reverse();
        Ok(if stores {
            (Op::Store { alignment, is_volatile }, Types::VOID)
        } else {
            (Op::Load { alignment, is_volatile }, ty)
        })
    }

    fn ordering(&mut self) -> Result<Ordering> {
        let code = self.field()?;
        let Some(ordering) = Ordering::from_code(code) else { bail!("{code} is no order for an atomic") };
        Ok(ordering)
    }

    /// A memory order, then a scope, which means nothing to DXIL.
    fn scoped_ordering(&mut self) -> Result<Ordering> {
        let ordering = self.ordering()?;
        self.field().map(|_| ordering)
    }

    fn atomic(&mut self, code: u32) -> Result<(Op, TypeId)> {
        if code == FENCE {
            return Ok((Op::Fence(self.scoped_ordering()?), Types::VOID));
        }
        let ty = self.pointer_operand()?;
        ensure!(matches!(self.shape(ty), Type::Int(8 | 16 | 32 | 64)), "an atomic does not work on an integer");
        if code == code::ATOMIC_RMW {
            self.operand(ty)?;
            let (op, _volatile) = (self.field()?, self.field()?);
            ensure!(op <= LAST_ATOMIC_OP, "{op} is no atomic operator");
            return Ok((Op::Atomic { op: op as u8, ordering: self.scoped_ordering()? }, ty));
        }
        ensure!(self.typed_operand()? == ty, "an exchange compares with another type");
        self.operand(ty)?;
        let (_volatile, success, failure) = (self.field()?, self.scoped_ordering()?, self.ordering()?);
        let _weak = self.field()?;
        let only_reads = !matches!(failure, Ordering::Release | Ordering::AcquireRelease);
        ensure!(only_reads && failure <= success, "an exchange has an impossible order for its failure");
        let pair = Type::Struct { name: None, fields: [ty, Types::BOOL].into(), is_packed: false };
        Ok((Op::CompareExchange { success, failure }, self.reader.module.types.intern(pair)))
    }

    fn terminator(&mut self, code: u32) -> Result<Op> {
        match code {
            code::RETURN => {
                let ty = if self.has_more() { self.typed_operand()? } else { Types::VOID };
                ensure!(ty == self.returns, "a return does not have its function's type");
                Ok(Op::Return)
            }
            code::BRANCH => {
                self.target()?;
                if self.has_more() {
                    self.target()?;
                    self.operand(Types::BOOL)?;
                }
                Ok(Op::Branch)
            }
            _ => {
                let ty = self.ty()?;
                ensure!(self.shape(ty).is_int(), "a switch is not on an integer");
                self.operand(ty)?;
                self.target()?;
                while self.has_more() {
                    let case = self.field()?;
                    self.push(self.reader.value_id(case), ty)?;
                    self.target()?;
                }
                Ok(Op::Switch)
            }
        }
    }
}
