use super::{Builder, optional};
use crate::{Error, Operand, Placement, PlacementData, ResourceType, Result, Space, Type, Value, op::Op};

/// How a texture is sampled. By default, at the level that the coordinates' derivatives give.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sampling {
    offset: Option<Value>,
    bias: Option<Value>,
    level: Option<Value>,
    gradients: Option<(Value, Value)>,
    compare: Option<Value>,
    min_level: Option<Value>,
}

impl Sampling {
    /// Moves by whole texels, -8 to 7. A computed offset needs model 6.7.
    pub fn offset(self, offset: impl Into<Value>) -> Self {
        Self { offset: Some(offset.into()), ..self }
    }

    /// Adds an `f32` to the level.
    pub fn bias(self, bias: impl Into<Value>) -> Self {
        Self { bias: Some(bias.into()), ..self }
    }

    /// Samples this `f32` level.
    pub fn level(self, level: impl Into<Value>) -> Self {
        Self { level: Some(level.into()), ..self }
    }

    /// Takes the level from these derivatives.
    pub fn gradients(self, ddx: impl Into<Value>, ddy: impl Into<Value>) -> Self {
        Self { gradients: Some((ddx.into(), ddy.into())), ..self }
    }

    /// Compares each texel with an `f32`, through a comparison sampler, and gives one float.
    pub fn compare(self, reference: impl Into<Value>) -> Self {
        Self { compare: Some(reference.into()), ..self }
    }

    /// Samples no finer level than this `f32`.
    pub fn min_level(self, level: impl Into<Value>) -> Self {
        Self { min_level: Some(level.into()), ..self }
    }

    fn operands(self, texture: Value, sampler: Value, coordinates: Value) -> impl Iterator<Item = Value> + Clone {
        let (ddx, ddy) = self.gradients.unzip();
        let options = [self.offset, self.bias, self.level, ddx, ddy, self.compare, self.min_level].map(optional);
        [texture, sampler, coordinates].into_iter().chain(options)
    }
}

/// Buffers, textures and atomics.
///
/// An array texture's coordinates end with the layer. They are `f32` for sampling, and `i32` or `u32` elsewhere.
impl Builder {
    /// One resource of an array, by an index that is the same across the wave.
    pub fn element(&mut self, array: Value, index: impl Into<Value>) -> Result<Value> {
        self.push(Op::Element, Type::VOID, &[array, index.into()])
    }

    /// One resource of an array, by an index that may differ between lanes.
    pub fn non_uniform_element(&mut self, array: Value, index: impl Into<Value>) -> Result<Value> {
        self.push(Op::NonUniformElement, Type::VOID, &[array, index.into()])
    }

    /// A resource or sampler from its descriptor heap, by an index that is the same across the wave.
    pub fn heap_handle(&mut self, ty: ResourceType, index: impl Into<Value>) -> Result<Value> {
        let ty = self.handle_type(ty)?;
        self.push(Op::HeapHandle, ty, &[index.into()])
    }

    /// A resource or sampler from its descriptor heap, by an index that may differ between lanes.
    pub fn non_uniform_heap_handle(&mut self, ty: ResourceType, index: impl Into<Value>) -> Result<Value> {
        let ty = self.handle_type(ty)?;
        self.push(Op::NonUniformHeapHandle, ty, &[index.into()])
    }

    /// The number that stands for a declared resource in [`Self::numbered_resource`]. Stored `.dix` text may hold these.
    #[doc(hidden)]
    pub fn resource_number(&self, resource: Value) -> Result<u32> {
        self.declared_resource(resource).map(|id| id.index() as u32)
    }

    /// The resource that has this [number](Self::resource_number), or its element `index` if it is an array.
    /// The descriptor heap has the number `ResourceId::HEAP`.
    ///
    /// The number must be a constant once calls are inlined and loops unrolled. The index may differ between lanes
    /// unless `non_uniform` is then the constant `false`. `ty` may differ from the declared type only in being
    /// globally coherent.
    #[doc(hidden)]
    pub fn numbered_resource(
        &mut self,
        ty: ResourceType,
        number: impl Into<Value>,
        index: impl Into<Value>,
        non_uniform: impl Into<Value>,
    ) -> Result<Value> {
        let ty = self.handle_type(ty)?;
        self.push(Op::NumberedResource, ty, &[number.into(), index.into(), non_uniform.into()])
    }

    /// States where the parts of a `ty` lie in a buffer.
    #[doc(hidden)]
    pub fn placement(&mut self, ty: Type, data: PlacementData) -> Result<Placement> {
        let placement = self.contents.placements.intern(&self.contents.types, ty, data);
        self.placed(placement)
    }

    /// A pointer to the `ty` at an address as for [`Self::buffer_load`]. `buffer` may be a pointer into one too, from
    /// which the offset then counts.
    #[doc(hidden)]
    pub fn buffer_pointer(
        &mut self,
        ty: Type,
        buffer: Value,
        offset: impl Into<Value>,
        element: Option<Value>,
        placement: Option<Placement>,
    ) -> Result<Value> {
        let space = self.type_of(buffer).and_then(|source| self.contents.types.space_within(source));
        let pointer = self.pointer_type(ty, space.unwrap_or(Space::ReadOnlyBuffer))?;
        let placement = placement.map(|placement| Value::unowned(Operand::Placement(placement)));
        self.push(Op::BufferPointer, pointer, &[buffer, offset.into(), optional(element), optional(placement)])
    }

    /// Reads a scalar or vector at a byte offset, which must be a multiple of the scalar's size.
    ///
    /// The offset counts from `element`: a structured buffer needs one, a raw buffer has none, and in a constant or
    /// texture buffer it is an optional number of 16-byte rows. A `bool` or minimum-precision number takes four bytes.
    pub fn buffer_load(
        &mut self,
        ty: Type,
        buffer: Value,
        offset: impl Into<Value>,
        element: Option<Value>,
    ) -> Result<Value> {
        self.push(Op::BufferLoad, ty, &[buffer, offset.into(), optional(element)])
    }

    /// Writes a scalar or vector, addressed as for [`Self::buffer_load`].
    pub fn buffer_store(
        &mut self,
        buffer: Value,
        offset: impl Into<Value>,
        value: impl Into<Value>,
        element: Option<Value>,
    ) -> Result<()> {
        self.effect(Op::BufferStore, &[buffer, offset.into(), value.into(), optional(element)])
    }

    /// Reads one texel. `level` is for a read-only texture and defaults to 0; a multisampled one needs `sample`.
    pub fn texel_load(
        &mut self,
        resource: Value,
        coordinates: impl Into<Value>,
        level: Option<Value>,
        sample: Option<Value>,
        offset: Option<Value>,
    ) -> Result<Value> {
        let operands = [resource, coordinates.into(), optional(level), optional(sample), optional(offset)];
        self.push(Op::TexelLoad, Type::VOID, &operands)
    }

    /// Writes one texel. A multisampled texture needs `sample`.
    pub fn texel_store(
        &mut self,
        resource: Value,
        coordinates: impl Into<Value>,
        value: impl Into<Value>,
        sample: Option<Value>,
    ) -> Result<()> {
        self.effect(Op::TexelStore, &[resource, coordinates.into(), value.into(), optional(sample)])
    }

    /// Samples a texture.
    pub fn sample(
        &mut self,
        texture: Value,
        sampler: Value,
        coordinates: impl Into<Value>,
        how: Sampling,
    ) -> Result<Value> {
        self.push_all(Op::Sample, Type::VOID, how.operands(texture, sampler, coordinates.into()))
    }

    /// Like [`Self::sample`], but a comparison gives an `f32` even if the texture holds `f16`.
    #[doc(hidden)]
    pub fn sample_comparing_in_f32(
        &mut self,
        texture: Value,
        sampler: Value,
        coordinates: Value,
        how: Sampling,
    ) -> Result<Value> {
        self.push_all(Op::Sample, Type::F32, how.operands(texture, sampler, coordinates))
    }

    /// One channel of the four texels that bilinear filtering would use, or the results of comparing them.
    pub fn gather(
        &mut self,
        texture: Value,
        sampler: Value,
        coordinates: Value,
        channel: u32,
        offset: Option<Value>,
        compare: Option<Value>,
    ) -> Result<Value> {
        let operands = [texture, sampler, coordinates, channel.into(), optional(offset), optional(compare)];
        self.push(Op::Gather, Type::VOID, &operands)
    }

    /// The bits of the four texels that bilinear filtering would use, as four `u16`, `u32` or `u64`.
    pub fn gather_raw(
        &mut self,
        ty: Type,
        texture: Value,
        sampler: Value,
        coordinates: Value,
        offset: Option<Value>,
    ) -> Result<Value> {
        self.push(Op::GatherRaw, ty, &[texture, sampler, coordinates, optional(offset)])
    }

    /// The level that sampling would use, within the texture's levels if `clamped`. The coordinates have no layer.
    pub fn level_of_detail(
        &mut self,
        texture: Value,
        sampler: Value,
        coordinates: impl Into<Value>,
        clamped: bool,
    ) -> Result<Value> {
        self.push(Op::LevelOfDetail, Type::VOID, &[texture, sampler, coordinates.into(), clamped.into()])
    }

    /// Records in a feedback texture what sampling `texture` would touch. It takes no offset and compares nothing.
    pub fn write_feedback(
        &mut self,
        feedback: Value,
        texture: Value,
        sampler: Value,
        coordinates: Value,
        how: Sampling,
    ) -> Result<()> {
        if how.offset.is_some() || how.compare.is_some() {
            return self.placed(Err(Error::new("`write_feedback` takes no offset, and compares nothing")));
        }
        let (ddx, ddy) = how.gradients.unzip();
        let options = [how.bias, how.level, ddx, ddy, how.min_level].map(optional);
        let operands = [feedback, texture, sampler, coordinates].into_iter().chain(options);
        self.push_all(Op::WriteFeedback, Type::VOID, operands).map(drop)
    }

    /// Whether the load, sample or gather that gave `loaded` touched mapped tiles only.
    pub fn is_mapped(&mut self, loaded: Value) -> Result<Value> {
        self.push(Op::IsMapped, Type::VOID, &[loaded])
    }

    /// A texture's extent at a level, then its layers; a raw buffer's bytes; another buffer's elements.
    pub fn size(&mut self, resource: Value, level: Option<Value>) -> Result<Value> {
        self.push(Op::Size, Type::VOID, &[resource, optional(level)])
    }

    /// How many levels a read-only texture has.
    pub fn level_count(&mut self, texture: Value) -> Result<Value> {
        self.push(Op::LevelCount, Type::VOID, &[texture])
    }

    /// How many samples a multisampled texture has.
    pub fn sample_count(&mut self, texture: Value) -> Result<Value> {
        self.push(Op::SampleCount, Type::VOID, &[texture])
    }

    /// Where a sample of a multisampled texture lies within its texel.
    pub fn sample_position(&mut self, texture: Value, sample: impl Into<Value>) -> Result<Value> {
        self.push(Op::SamplePosition, Type::VOID, &[texture, sample.into()])
    }

    /// Adds one to a writable structured buffer's hidden counter, and gives the value before.
    pub fn increment_counter(&mut self, buffer: Value) -> Result<Value> {
        self.push(Op::IncrementCounter, Type::VOID, &[buffer])
    }

    /// Takes one from a buffer's counter, and gives the value after.
    pub fn decrement_counter(&mut self, buffer: Value) -> Result<Value> {
        self.push(Op::DecrementCounter, Type::VOID, &[buffer])
    }

    /// [`Self::memory_barrier`] for one writable resource.
    pub fn resource_barrier(&mut self, resource: Value, semantics: u32) -> Result<()> {
        self.effect(Op::ResourceBarrier, &[resource, semantics.into()])
    }

    /// Points the atomic operations at a scalar in a writable resource, by its coordinates or as for
    /// [`Self::buffer_load`].
    pub fn atomic_pointer(
        &mut self,
        ty: Type,
        resource: Value,
        address: impl Into<Value>,
        element: Option<Value>,
    ) -> Result<Value> {
        let pointer = self.pointer_type(ty, Space::Resource)?;
        self.push(Op::AtomicPointer, pointer, &[resource, address.into(), optional(element)])
    }

    /// Stores `value` if the bits there equal `expected`, and gives what was there.
    pub fn atomic_compare_exchange(
        &mut self,
        pointer: Value,
        expected: impl Into<Value>,
        value: impl Into<Value>,
    ) -> Result<Value> {
        self.push(Op::AtomicCompareExchange, Type::VOID, &[pointer, expected.into(), value.into()])
    }
}

macro_rules! atomics {
    ($($(#[$doc:meta])* $method:ident $op:ident;)*) => {
        /// Atomic updates of a 32-bit or 64-bit integer, in groupshared memory, in a record or at an
        /// [atomic pointer](Self::atomic_pointer). Each gives the value before. The exchanges also take an `f32`.
        impl Builder {
            $($(#[$doc])*
            pub fn $method(&mut self, pointer: Value, value: impl Into<Value>) -> Result<Value> {
                self.push(Op::$op, Type::VOID, &[pointer, value.into()])
            })*
        }
    };
}

atomics! {
    /// Adds `value`.
    atomic_add AtomicAdd;
    /// Keeps the bits that `value` has.
    atomic_and AtomicAnd;
    /// Sets the bits that `value` has.
    atomic_or AtomicOr;
    /// Flips the bits that `value` has.
    atomic_xor AtomicXor;
    /// Keeps the lesser.
    atomic_min AtomicMin;
    /// Keeps the greater.
    atomic_max AtomicMax;
    /// Stores `value`.
    atomic_exchange AtomicExchange;
}

impl crate::ResourceId {
    /// The number of the descriptor heap, for [`Builder::numbered_resource`].
    pub const HEAP: u32 = u32::MAX;
}
