//! Sampling, reading, writing and asking about images.

use dixel_ir::{Result, Sampling, Scalar, Type, Value, bail, ensure};
use spirv::{
    BuiltIn, Dim, ImageOperands,
    Op::{self, *},
};

use crate::{
    binary::{Id, Inst},
    descriptors::{Descriptor, kind_of, texel_length},
    reader::{Reader, Term},
    types::{self, Ty},
};

pub fn is_one(op: Op) -> bool {
    let is_between = |first: Op, last: Op| (first as u32..=last as u32).contains(&(op as u32));
    is_between(ImageSampleImplicitLod, ImageQuerySamples)
        || is_between(ImageSparseSampleImplicitLod, ImageSparseTexelsResident)
        || op == ImageSparseRead
}

#[derive(Default)]
struct Extras {
    bias: Option<Value>,
    level: Option<Value>,
    gradients: Option<[Value; 2]>,
    offset: Option<Value>,
    /// One for each texel of a gather.
    offsets: Option<Value>,
    sample: Option<Value>,
    min_level: Option<Value>,
}

/// An image, with how many coordinates Direct3D takes for it.
struct Texture {
    image: types::Image,
    handle: Value,
    coordinates: u32,
}

impl Reader<'_> {
    /// The first components of a vector, which may have more.
    pub(super) fn leading(&mut self, vector: Value, count: u32) -> Result<Value> {
        if self.b.shape(vector)?.scalars() == count {
            Ok(vector)
        } else {
            self.b.swizzle(vector, &[0, 1, 2, 3][..count as usize])
        }
    }

    fn open_texture(&mut self, id: Id) -> Result<Texture> {
        let descriptor = self.descriptor(id)?;
        let image = self.image_of(&descriptor)?;
        Ok(Texture { image, handle: self.texture(&descriptor)?, coordinates: kind_of(image)?.coordinates() })
    }

    fn sampler_of(&mut self, id: Id) -> Result<Descriptor> {
        if let Term::SampledImage(pair) = self.local(id)?.term {
            Ok(self.descriptor_at(pair[1]))
        } else {
            bail!("expected a sampled image")
        }
    }

    fn extras(&mut self, inst: &Inst, position: usize) -> Result<Extras> {
        let mask = ImageOperands::from_bits_retain(inst.word_or_zero(position));
        let mut positions = position + 1..;
        let mut next = |it: &mut Self| it.operand(inst, positions.next().unwrap_or_default());
        let mut extras = Extras::default();
        for bit in mask.iter() {
            match bit {
                ImageOperands::BIAS => extras.bias = Some(next(self)?),
                ImageOperands::LOD => extras.level = Some(next(self)?),
                ImageOperands::GRAD => extras.gradients = Some([next(self)?, next(self)?]),
                ImageOperands::CONST_OFFSET | ImageOperands::OFFSET => extras.offset = Some(next(self)?),
                ImageOperands::CONST_OFFSETS | ImageOperands::OFFSETS => extras.offsets = Some(next(self)?),
                ImageOperands::SAMPLE => extras.sample = Some(next(self)?),
                ImageOperands::MIN_LOD => extras.min_level = Some(next(self)?),
                // Their scopes go into the resource's coherence.
                ImageOperands::MAKE_TEXEL_AVAILABLE | ImageOperands::MAKE_TEXEL_VISIBLE => _ = next(self)?,
                _ => {}
            }
        }
        Ok(extras)
    }

    pub(super) fn image(&mut self, inst: &Inst) -> Result<Value> {
        if inst.op == ImageSparseTexelsResident {
            return self.word(inst.id(2)?).and_then(|code| self.b.not_equal(code, 0u32));
        }
        let (texture, mut result) = (self.open_texture(inst.id(2)?)?, inst.id(0)?);
        let is_sparse = inst.op as u32 >= ImageSparseSampleImplicitLod as u32;
        let [value, loaded] = match inst.op {
            ImageFetch | ImageRead | ImageSparseFetch | ImageSparseRead => [self.fetch(inst, &texture)?; 2],
            ImageGather | ImageDrefGather | ImageSparseGather | ImageSparseDrefGather => self.gather(inst, &texture)?,
            ImageQueryFormat | ImageQueryOrder => bail!(Unsupported, "Op{:?} is not supported", inst.op),
            ImageQuerySizeLod | ImageQuerySize | ImageQueryLod | ImageQueryLevels | ImageQuerySamples => {
                [self.query(inst, &texture)?; 2]
            }
            _ => [self.sample(inst, &texture)?; 2],
        };
        let is_mapped = is_sparse.then(|| self.b.is_mapped(loaded)).transpose()?;
        if is_sparse {
            result = self.module.part(result, Some(1))?;
        }
        let number = self.module.number(result)?;
        let value = self.resized(value, number.shape.scalars()).and_then(|value| self.fitted(value, number))?;
        let Some(is_mapped) = is_mapped else { return Ok(value) };
        let code = self.fitted(is_mapped, self.module.number(self.module.part(inst.id(0)?, Some(0))?)?)?;
        self.ty(inst.id(0)?).and_then(|ty| self.b.construct(ty, &[code, value]))
    }

    /// A texel with this many channels. Those that it lacks are zero, but for an alpha of one.
    fn resized(&mut self, texel: Value, count: u32) -> Result<Value> {
        let shape = self.b.shape(texel)?;
        if shape.scalars() >= count {
            return self.leading(texel, count.min(4));
        }
        let filler = |channel| dixel_ir::Literal::nearest(shape.scalar, f64::from(channel == 3)).into();
        let parts: Vec<_> = [texel].into_iter().chain((shape.scalars()..count).map(filler)).collect();
        self.b.construct(shape.scalar.ty().vector(count), &parts)
    }

    fn float(&mut self, value: Value) -> Result<Value> {
        self.b.cast(value, Scalar::F32)
    }

    fn sample(&mut self, inst: &Inst, texture: &Texture) -> Result<Value> {
        // The eight opcodes count up in these three bits, and the sparse ones likewise.
        let first = if inst.op as u32 >= ImageSparseSampleImplicitLod as u32 {
            ImageSparseSampleImplicitLod
        } else {
            ImageSampleImplicitLod
        };
        let [compares, projects] = [2, 4].map(|bit| (inst.op as u32 - first as u32) & bit != 0);
        let sampler = self.sampler_of(inst.id(2)?).and_then(|it| self.sampler(&it, compares, false))?;
        let all = self.operand(inst, 3).and_then(|all| self.float(all))?;
        let mut coordinates = self.leading(all, texture.coordinates)?;
        let mut reference = compares.then(|| self.operand(inst, 4).and_then(|it| self.float(it))).transpose()?;
        if projects {
            let divisor = self.b.extract(all, texture.coordinates)?;
            coordinates = self.b.div(coordinates, divisor)?;
            reference = reference.map(|reference| self.b.div(reference, divisor)).transpose()?;
        }
        let Extras { bias, level, gradients, offset, min_level, .. } = self.extras(inst, 4 + usize::from(compares))?;
        let mut how = offset.into_iter().fold(Sampling::default(), Sampling::offset);
        let floats: [(_, fn(_, Value) -> _); 4] = [
            (reference, Sampling::compare),
            (bias, Sampling::bias),
            (level, Sampling::level),
            (min_level, Sampling::min_level),
        ];
        for (value, add) in floats {
            how = value.map_or(Ok(how), |value| self.float(value).map(|value| add(how, value)))?;
        }
        if let Some([across, down]) = gradients {
            how = how.gradients(self.float(across)?, self.float(down)?);
        }
        self.b.sample(texture.handle, sampler, coordinates, how)
    }

    /// Gives the texels, and the last operation that read any.
    fn gather(&mut self, inst: &Inst, texture: &Texture) -> Result<[Value; 2]> {
        let compares = matches!(inst.op, ImageDrefGather | ImageSparseDrefGather);
        let sampler = self.sampler_of(inst.id(2)?).and_then(|it| self.sampler(&it, compares, false))?;
        let coordinates = self
            .operand(inst, 3)
            .and_then(|all| self.float(all))
            .and_then(|all| self.leading(all, texture.coordinates))?;
        let (channel, reference) =
            if compares { (0, Some(self.operand(inst, 4)?)) } else { (self.module.integer(inst.id(4)?)?, None) };
        let extras = self.extras(inst, 5)?;
        ensure!(extras.bias.or(extras.level).is_none(), Unsupported, "Direct3D gathers only from the first level");
        let Some(offsets) = extras.offsets else {
            return self
                .b
                .gather(texture.handle, sampler, coordinates, channel, extras.offset, reference)
                .map(|it| [it; 2]);
        };
        // Each offset gives the texel at the origin of its own footprint, which is the last of the four.
        let (mut texels, mut last) = (Vec::new(), coordinates);
        for index in 0..4 {
            let offset = self.b.extract(offsets, index)?;
            last = self.b.gather(texture.handle, sampler, coordinates, channel, Some(offset), reference)?;
            texels.push(self.b.extract(last, 3)?);
        }
        Ok([self.b.construct(self.b.shape(last)?.ty(), &texels)?, last])
    }

    /// Whole coordinates, with an offset added, since Direct3D takes only small constant ones.
    fn texel_coordinates(&mut self, id: Id, texture: &Texture, offset: Option<Value>) -> Result<Value> {
        let all = self.value(id).and_then(|all| self.b.cast(all, Scalar::I32))?;
        let coordinates = self.leading(all, texture.coordinates)?;
        let offset = match (texture.image.dim, offset) {
            (Dim::DimSubpassData, _) if !self.is_for_vulkan() => {
                if self.shader.interface.uses(BuiltIn::ViewIndex) {
                    self.warn("an input attachment has no layers in Direct3D, so every view reads the same");
                }
                self.built_in_value(BuiltIn::FragCoord).and_then(|pixel| self.leading(pixel, 2))?
            }
            (_, Some(offset)) => offset,
            (_, None) => return Ok(coordinates),
        };
        let offset = self.b.cast(offset, Scalar::I32).and_then(|offset| self.resized(offset, texture.coordinates))?;
        self.b.add(coordinates, offset)
    }

    fn texel_level(&mut self, texture: &Texture, level: Option<Value>) -> Result<Option<Value>> {
        let level = level.map(|level| self.b.cast(level, Scalar::U32)).transpose()?;
        let is_first = level.is_none_or(|level| level.as_u32() == Some(0));
        ensure!(is_first || !texture.image.is_storage, Unsupported, "a storage image has only one level");
        Ok(level.filter(|_| has_levels(texture.image)))
    }

    fn fetch(&mut self, inst: &Inst, texture: &Texture) -> Result<Value> {
        let Extras { level, offset, sample, .. } = self.extras(inst, 4)?;
        let coordinates = self.texel_coordinates(inst.id(3)?, texture, offset)?;
        let level = self.texel_level(texture, level)?;
        self.b.texel_load(texture.handle, coordinates, level, sample, None)
    }

    pub(super) fn write_image(&mut self, inst: &Inst) -> Result<()> {
        self.note_side_effect()?;
        let (texture, Extras { level, offset, sample, .. }) = (self.open_texture(inst.id(0)?)?, self.extras(inst, 3)?);
        self.texel_level(&texture, level)?;
        let coordinates = self.texel_coordinates(inst.id(1)?, &texture, offset)?;
        let texel = self.operand(inst, 2).and_then(|texel| self.b.cast(texel, texture.image.texel))?;
        let texel = self.resized(texel, texel_length(texture.image))?;
        self.b.texel_store(texture.handle, coordinates, texel, sample)
    }

    fn query(&mut self, inst: &Inst, texture: &Texture) -> Result<Value> {
        let &Texture { image, handle, .. } = texture;
        match inst.op {
            ImageQueryLevels => self.b.level_count(handle),
            ImageQuerySamples => self.b.sample_count(handle),
            ImageQueryLod => {
                // A separate texture is of depths only where it is combined with a shadow sampler.
                let combined = self.module.ty(self.type_of(inst.id(2)?)?)?;
                let compares = matches!(combined, Ty::SampledImage(types::Image { is_depth: true, .. }));
                let sampler = self.sampler_of(inst.id(2)?).and_then(|it| self.sampler(&it, compares, true))?;
                let coordinates =
                    self.operand(inst, 3).and_then(|all| self.leading(all, kind_of(image)?.dimensions()))?;
                let [clamped, free] =
                    [true, false].map(|clamps| self.b.level_of_detail(handle, sampler, coordinates, clamps));
                self.b.construct(Type::F32.vector(2), &[clamped?, free?])
            }
            _ => {
                let level = inst.ids(3).next().filter(|_| has_levels(image)).map(|id| self.word(id)).transpose()?;
                let size = self.b.size(handle, level)?;
                if image.dim != Dim::DimCube || !image.is_storage {
                    return Ok(size);
                }
                let cubes = self.b.extract(size, 2).and_then(|faces| self.b.div(faces, 6u32))?;
                self.b.insert(size, 2, cubes)
            }
        }
    }
}

fn has_levels(image: types::Image) -> bool {
    !image.is_storage && !image.is_multisampled && image.dim != Dim::DimBuffer
}
