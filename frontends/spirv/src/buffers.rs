//! Places in buffers, by the offsets and strides that the module states.

use dixel_ir::{Placement, PlacementData, Result, Scalar, Type, Value, bail, ensure};
use dixel_spec::rows::ROW_BYTES;
use spirv::{Decoration, ImageOperands, MemoryAccess, Op};

use crate::{
    binary::{Id, Inst},
    descriptors::Descriptor,
    module::Module,
    pointers::{Index, Path, Pointer},
    reader::Reader,
    types::{Number, Ty},
};

/// How the matrices in a member lie. It holds through arrays, and for their columns.
#[derive(Clone, Copy, Default)]
pub struct Matrices {
    pub stride: u32,
    pub is_row_major: bool,
}

/// The offset of a part, or the stride from one to the next.
pub struct Step {
    pub bytes: u32,
    pub ty: Id,
    pub matrices: Matrices,
}

#[derive(Clone, Copy)]
pub struct Place {
    buffer: Value,
    is_constant_buffer: bool,
    /// Whole rows of a constant buffer are kept apart, since it is read by the row.
    rows: Option<Value>,
    bytes: Option<Value>,
    constant: u32,
    ty: Id,
    matrices: Matrices,
}

impl Module<'_> {
    #[inline]
    pub fn step(&self, ty: Id, matrices: Matrices, member: Option<u32>) -> Result<Step> {
        let Ty::Number(number, Some(part)) = *self.ty(ty)? else { return self.step_in_aggregate(ty, matrices, member) };
        let is_strided = number.shape.is_matrix() != matrices.is_row_major;
        ensure!(!is_strided || matrices.stride != 0, "a matrix in a buffer lacks its MatrixStride");
        Ok(Step { bytes: if is_strided { matrices.stride } else { number.bits() / 8 }, ty: part, matrices })
    }

    #[inline(never)]
    fn step_in_aggregate(&self, ty: Id, matrices: Matrices, member: Option<u32>) -> Result<Step> {
        let part = self.part(ty, member)?;
        let (bytes, decoration, matrices) = match self.ty(ty)? {
            Ty::Struct(_) => {
                let (mut offset, mut matrices) = (None, Matrices::default());
                for annotation in self.annotations.of(ty, member) {
                    match annotation.decoration {
                        Some(Decoration::Offset) => offset = Some(annotation.number()),
                        Some(Decoration::MatrixStride) => matrices.stride = annotation.number(),
                        Some(Decoration::RowMajor) => matrices.is_row_major = true,
                        _ => {}
                    }
                }
                (offset, Decoration::Offset, matrices)
            }
            _ => (self.decoration(ty, None, Decoration::ArrayStride), Decoration::ArrayStride, matrices),
        };
        let Some(bytes) = bytes else { bail!("a type in a buffer lacks its {decoration:?}") };
        // Compilers put the decorations for matrices on other members too.
        let holds_matrix = matches!(self.ty(self.innermost(part))?, Ty::Number(number, _) if number.shape.is_matrix());
        Ok(Step { bytes, ty: part, matrices: if holds_matrix { matrices } else { Matrices::default() } })
    }

    /// The bytes from the start of a type to the end of its last scalar.
    pub fn extent(&self, ty: Id, matrices: Matrices) -> Result<u32> {
        match (self.ty(ty)?, self.part_count(ty)?) {
            (&Ty::Number(number, None), _) => Ok(number.bits() / 8),
            (Ty::Struct(_), Some(count)) => (0..count).try_fold(0, |end: u32, member| {
                let step = self.step(ty, matrices, Some(member))?;
                Ok(end.max(step.bytes.saturating_add(self.extent(step.ty, step.matrices)?)))
            }),
            (_, Some(count)) => {
                let step = self.step(ty, matrices, None)?;
                Ok(step
                    .bytes
                    .saturating_mul(count.saturating_sub(1))
                    .saturating_add(self.extent(step.ty, step.matrices)?))
            }
            _ => bail!(Unsupported, "a uniform buffer holds only numbers, and its arrays have lengths"),
        }
    }

    /// Whether any load or store is to be seen by other invocations, as only Vulkan's memory model can say of one.
    pub fn has_coherent_accesses(&self) -> bool {
        // One that makes memory available or visible is also not private.
        const OF_POINTERS: u32 = MemoryAccess::NON_PRIVATE_POINTER.union(MemoryAccess::VOLATILE).bits();
        const OF_TEXELS: u32 = ImageOperands::NON_PRIVATE_TEXEL.union(ImageOperands::VOLATILE_TEXEL).bits();
        let is_coherent = |inst: &Inst| {
            let (position, bits) = match inst.op {
                Op::Load => (3, OF_POINTERS),
                Op::Store => (2, OF_POINTERS),
                Op::ImageRead => (4, OF_TEXELS),
                Op::ImageWrite => (3, OF_TEXELS),
                _ => return false,
            };
            inst.operands.get(position).is_some_and(|mask| mask & bits != 0)
        };
        self.capabilities.contains(&spirv::Capability::VulkanMemoryModel) && self.insts.iter().any(is_coherent)
    }
}

impl Reader<'_> {
    pub fn locate(&mut self, variable: Id, pointer: &Pointer) -> Result<Place> {
        let (mut ty, mut depth) = (pointer.whole, 0);
        while let &Ty::Array(element, _) = self.module.ty(ty)? {
            ty = element;
            depth += 1;
        }
        let Some((indices, path)) = pointer.path.split_at_checked(depth) else {
            bail!(Unsupported, "an array of buffers cannot be read or written as a whole")
        };
        let buffer = self.buffer(&Descriptor {
            variable,
            indices: Path::from_slice(indices),
            is_non_uniform: pointer.is_non_uniform,
        })?;
        let is_constant_buffer = !self.is_storage_buffer(variable)?;
        let whole = Place {
            buffer,
            is_constant_buffer,
            rows: None,
            bytes: None,
            constant: 0,
            ty,
            matrices: Matrices::default(),
        };
        path.iter().try_fold(whole, |place, &index| self.part_of(place, index))
    }

    fn part_of(&mut self, mut place: Place, index: Index) -> Result<Place> {
        let is_clamped = place.is_constant_buffer && matches!(index, Index::Constant(_));
        let index = if is_clamped { self.index_into(place.ty, index)? } else { self.index(index)? };
        let Step { bytes, ty, matrices } = self.module.step(place.ty, place.matrices, index.as_u32())?;
        match (self.module.ty(place.ty)?, index.as_u32()) {
            (Ty::Struct(_), _) => place.constant = place.constant.wrapping_add(bytes),
            (_, Some(index)) => place.constant = place.constant.wrapping_add(bytes.wrapping_mul(index)),
            _ if place.is_constant_buffer && bytes % ROW_BYTES == 0 => {
                place.rows = Some(self.advanced(place.rows, index, bytes / ROW_BYTES)?);
            }
            _ => place.bytes = Some(self.advanced(place.bytes, index, bytes)?),
        }
        Ok(Place { ty, matrices, ..place })
    }

    fn offset(&mut self, place: &Place) -> Result<Value> {
        match (place.bytes, place.constant) {
            (Some(bytes), 0) => Ok(bytes),
            (Some(bytes), constant) => self.b.add(bytes, constant),
            (None, constant) => Ok(constant.into()),
        }
    }

    fn placement(&mut self, ty: Id, matrices: Matrices) -> Result<Option<Placement>> {
        let module = self.module;
        let data = match *module.ty(ty)? {
            Ty::Number(_, None) => return Ok(None),
            Ty::Number(number, _) if !number.shape.is_matrix() && !matrices.is_row_major => return Ok(None),
            Ty::Struct(members) => {
                let member = |index| {
                    let step = module.step(ty, matrices, Some(index))?;
                    Ok((step.bytes, self.placement(step.ty, step.matrices)?))
                };
                PlacementData::Members((0..members.len() as u32).map(member).collect::<Result<_>>()?)
            }
            _ => {
                let step = module.step(ty, matrices, None)?;
                PlacementData::Elements { stride: step.bytes, each: self.placement(step.ty, step.matrices)? }
            }
        };
        let ty = self.ty(ty)?;
        self.b.placement(ty, data).map(Some)
    }

    /// The IR's pointer, unless the place holds bytes or an empty struct, which take more room in its types.
    fn buffer_pointer(&mut self, place: &Place) -> Result<Option<Value>> {
        let ty = self.ty(place.ty)?;
        let declared = self.module.declared(place.ty)?;
        if declared.has_bytes || declared.has_empty_struct {
            return Ok(None);
        }
        let (placement, offset) = (self.placement(place.ty, place.matrices)?, self.offset(place)?);
        self.b.buffer_pointer(ty, place.buffer, offset, place.rows, placement).map(Some)
    }

    /// The offset of the word that a byte is in, and the bit at which it starts there.
    fn word_around(&mut self, place: &Place) -> Result<[Value; 2]> {
        let offset = self.offset(place)?;
        if let Some(offset) = offset.as_u32() {
            return Ok([offset & !3, 8 * (offset & 3)].map(Value::from));
        }
        let within = self.b.and(offset, 3u32)?;
        Ok([self.b.and(offset, !3u32)?, self.b.shl(within, 3u32)?])
    }

    pub fn read_buffer(&mut self, place: &Place) -> Result<Value> {
        if let Some(pointer) = self.buffer_pointer(place)? {
            return self.b.load(pointer);
        }
        let Some(count) = self.module.part_count(place.ty)? else {
            let [offset, shift] = self.word_around(place)?;
            let word = self.b.buffer_load(Type::U32, place.buffer, offset, place.rows)?;
            return self.b.shr(word, shift).and_then(|low| self.fitted(low, self.module.number(place.ty)?));
        };
        let part = |index| self.part_of(*place, Index::Constant(index)).and_then(|part| self.read_buffer(&part));
        let parts = (0..count).map(part).collect::<Result<Vec<_>>>()?;
        self.construct(place.ty, &parts)
    }

    pub fn write_buffer(&mut self, place: &Place, value: Value) -> Result<()> {
        self.note_side_effect()?;
        if let Some(pointer) = self.buffer_pointer(place)? {
            return self.b.store(pointer, value);
        }
        if let Some(count) = self.module.part_count(place.ty)? {
            return (0..count).try_for_each(|index| {
                let (part, value) = (self.part_of(*place, Index::Constant(index))?, self.b.extract(value, index)?);
                self.write_buffer(&part, value)
            });
        }
        // Other invocations may be writing the word's other bytes.
        let [offset, shift] = self.word_around(place)?;
        let b = &mut self.b;
        let (word, mask) = (b.atomic_pointer(Type::U32, place.buffer, offset, None)?, b.shl(0xffu32, shift)?);
        let placed =
            b.cast(value, Scalar::U32).and_then(|bits| b.shl(bits, shift)).and_then(|bits| b.and(bits, mask))?;
        b.not(mask).and_then(|others| b.atomic_and(word, others))?;
        b.atomic_or(word, placed).map(drop)
    }

    /// For atomic operations on a scalar of this type.
    pub fn atomic_in_buffer(&mut self, place: &Place, ty: Type) -> Result<Value> {
        let Number { is_byte: false, .. } = self.module.number(place.ty)? else {
            bail!(Unsupported, "a byte cannot be atomic")
        };
        self.offset(place).and_then(|offset| self.b.atomic_pointer(ty, place.buffer, offset, None))
    }

    #[cold]
    pub fn array_length(&mut self, inst: &Inst) -> Result<Value> {
        let mut pointer = self.pointer(inst.id(2)?)?;
        let crate::pointers::Home::Buffer(variable) = self.home(&pointer)? else {
            bail!("only a buffer has an open array")
        };
        pointer.path.push(Index::Constant(inst.word(3)?));
        let array = self.locate(variable, &pointer)?;
        let stride = self.module.step(array.ty, array.matrices, None)?.bytes;
        let bytes = self.b.size(array.buffer, None).and_then(|size| self.b.sub(size, array.constant))?;
        self.b.div(bytes, stride)
    }
}
