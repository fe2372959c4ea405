//! Calls of the methods of built-in types.

use dixel_ir::{Result, Sampling, Type, Value, bail, op::Op};
use dixel_spec::resource::ResourceKind;

use super::{
    Converter,
    expressions::NOTHING,
    place::{Home, Place},
    types::numeric_type,
};
use crate::{
    builtin::{Level, Method},
    token::{Orientation, Span},
    tree::ExprId,
    types::{Numeric, Shape, Ty},
};

/// A method's resource.
#[derive(Clone, Copy)]
struct Subject {
    handle: Value,
    ty: Ty,
    kind: ResourceKind,
    element: Ty,
}

/// Takes the operands that choose a level, and gives the others.
fn with_level(how: Sampling, level: Level, operands: &[Value]) -> (Sampling, &[Value]) {
    match level {
        Level::Implicit => (how, operands),
        Level::Zero => (how.level(0f32), operands),
        Level::Biased => (how.bias(operands[0]), &operands[1..]),
        Level::Given => (how.level(operands[0]), &operands[1..]),
        Level::Gradients => (how.gradients(operands[0], operands[1]), &operands[2..]),
    }
}

impl Converter<'_> {
    pub(super) fn method(&mut self, method: Method, arguments: &[ExprId], ty: Ty, span: Span) -> Result<Value> {
        let (object, arguments) = (arguments[0], &arguments[1..]);
        self.at(span);
        let Ok((resource, family)) = self.resource_of(self.program[object].ty) else {
            let is_stream = matches!(method, Method::Emit | Method::EndStrip);
            return if is_stream {
                self.stream_method(method, object, arguments)
            } else {
                self.object_method(method, object, arguments)
            };
        };
        let subject = Subject {
            handle: self.handle(object)?,
            ty: self.program[object].ty,
            kind: family.kind,
            element: resource.element,
        };
        self.at(span);
        match (method, arguments) {
            (Method::Sample { level, compares }, _) => self.sample(subject, level, compares, arguments),
            (Method::Gather { .. } | Method::GatherRaw, _) => self.gather(subject, method, arguments, ty),
            (Method::LevelOfDetail { is_clamped }, &[sampler, coordinates]) => {
                let (sampler, coordinates) = (self.handle(sampler)?, self.values(&[coordinates])?[0]);
                self.at(span);
                self.b.level_of_detail(subject.handle, sampler, coordinates, is_clamped)
            }
            (Method::WriteFeedback(level), &[texture, sampler, ref rest @ ..]) => {
                let (texture, sampler) = (self.handle(texture)?, self.handle(sampler)?);
                self.at(span);
                let operands = self.values(rest)?;
                let (how, clamp) = with_level(Sampling::default(), level, &operands[1..]);
                let how = clamp.first().map_or(how, |&clamp| how.min_level(clamp));
                self.b.write_feedback(subject.handle, texture, sampler, operands[0], how).map(|()| NOTHING)
            }
            (Method::Dimensions, _) => self.dimensions(subject, arguments).map(|()| NOTHING),
            (Method::SamplePosition, _) => {
                self.values(arguments).and_then(|sample| self.b.sample_position(subject.handle, sample[0]))
            }
            (Method::LoadAttachment, _) => self.load_attachment(subject, arguments),
            (Method::LoadTexel, _) => self.load_method(subject, arguments),
            (Method::Load, &[address, ref status @ ..]) => self.load_from_buffer(subject, address, status, ty),
            (Method::Store, &[address, stored]) => {
                let (value, place) =
                    (self.values(&[stored])?[0], self.buffer_place(subject, address, self.stored_type(stored))?);
                self.store(&place, value).map(|()| NOTHING)
            }
            (Method::Atomic(op), &[address, ref operands @ ..]) => {
                self.atomic(op, operands, |this| this.buffer_place(subject, address, this.program[operands[0]].ty))
            }
            (Method::Append, _) => {
                let (value, index) = (self.values(arguments)?[0], self.b.increment_counter(subject.handle)?);
                let place = self.resource_element(subject.handle, subject.ty, index, None)?;
                self.store(&place, value).map(|()| NOTHING)
            }
            (Method::Consume, _) => {
                let index = self.b.decrement_counter(subject.handle)?;
                self.resource_element(subject.handle, subject.ty, index, None).and_then(|place| self.load(&place))
            }
            (Method::Op(op), _) => self.op(op, &[subject.handle]),
            _ => bail!("`{}` has no such method", self.types.display(subject.ty)),
        }
    }

    fn stream_method(&mut self, method: Method, object: ExprId, arguments: &[ExprId]) -> Result<Value> {
        let span = self.span;
        let place = self.place(object)?;
        self.at(span);
        match (method, &place.home, arguments) {
            (Method::Emit, Home::Port(cursor), &[vertex]) => {
                let value = self.values(&[vertex])?[0];
                self.store(&Place::new(self.program[vertex].ty, place.home.clone()), value)?;
                self.op(Op::EmitVertex, &[cursor.stream.into()])
            }
            (Method::EndStrip, Home::Port(cursor), _) => self.op(Op::EndStrip, &[cursor.stream.into()]),
            _ => bail!("this `{}` must be a parameter of the shader", self.types.display(place.ty)),
        }
    }

    /// That of a ray query, a hit object, or one of a node's objects.
    fn object_method(&mut self, method: Method, object: ExprId, arguments: &[ExprId]) -> Result<Value> {
        if let (Method::HitAttributes | Method::SetShaderIndex, &[argument]) = (method, arguments) {
            return self.writing_hit_method(method, object, argument);
        }
        let value = self.values(&[object])?[0];
        match (method, arguments) {
            (Method::TraceInline, &[scene, flags, mask, ray]) => self.trace_inline(value, [scene, flags, mask, ray]),
            (Method::Allocate(kind), _) => {
                self.values(arguments).and_then(|count| self.allocate_records(kind, value, count[0]))
            }
            (Method::Op(op), _) => self.values(arguments).and_then(|rest| self.op(op, &[&[value], &*rest].concat())),
            (Method::Transposed(op), _) => self.op(op, &[value]).and_then(|matrix| self.b.transpose(matrix)),
            _ => bail!("`{}` has no such method", self.types.display(self.program[object].ty)),
        }
    }

    fn load_attachment(&mut self, subject: Subject, arguments: &[ExprId]) -> Result<Value> {
        let sample = self.values(arguments)?.first().copied();
        let own_pixel = self.b.zero(Type::I32.vector(2))?;
        self.resource_element(subject.handle, subject.ty, own_pixel, sample).and_then(|place| self.load(&place))
    }

    fn load_from_buffer(&mut self, subject: Subject, address: ExprId, status: &[ExprId], ty: Ty) -> Result<Value> {
        let mut place = self.buffer_place(subject, address, ty)?;
        // As in DXC, a matrix that is no member is read row by row, whatever its orientation.
        if let (Home::Buffer(address), Ty::Numeric(matrix), true) =
            (&mut place.home, ty, ty.is_matrix() && !self.is_for_vulkan())
        {
            let by_rows = Numeric { orientation: Some(Orientation::RowMajor), ..matrix };
            *address = self.respaced(*address, by_rows, matrix.scalar.bytes())?;
        }
        self.last_load = None;
        self.load(&place).and_then(|value| self.give_status(status.first()).map(|()| value))
    }

    /// The `ty` at a byte of a raw buffer, or a structured buffer's element.
    fn buffer_place(&mut self, buffer: Subject, address: ExprId, ty: Ty) -> Result<Place> {
        let address = self.values(&[address])?[0];
        if buffer.kind == ResourceKind::StructuredBuffer {
            return self.resource_element(buffer.handle, buffer.ty, address, None);
        }
        let is_unaligned = address.as_u32().is_some_and(|known| known % 4 != 0);
        let address = if is_unaligned { self.unchecked(address)? } else { address };
        self.in_buffer(ty, buffer.handle, address, None, self.resource_of(buffer.ty)?.1.is_writable())
    }

    /// The status is opaque to shaders, which can only hand it to `CheckAccessFullyMapped`.
    fn give_status(&mut self, argument: Option<&ExprId>) -> Result<()> {
        let Some(&argument) = argument else { return Ok(()) };
        let is_mapped = self.last_load.map_or(Ok(true.into()), |loaded| self.b.is_mapped(loaded))?;
        let status = self.b.convert(Type::U32, is_mapped)?;
        self.give(argument, status, Ty::UINT)
    }

    fn load_method(&mut self, texture: Subject, arguments: &[ExprId]) -> Result<Value> {
        let family = self.resource_of(texture.ty)?.1;
        let has_offset = !family.is_writable() && texture.kind != ResourceKind::TypedBuffer;
        let required = 1 + usize::from(texture.kind.is_multisampled());
        let (inputs, status) = arguments.split_at(arguments.len().min(required + usize::from(has_offset)));
        let (operands, count) = (self.values(inputs)?, texture.kind.coordinates());
        let (coordinates, plane) = match family.has_levels() {
            true => {
                (self.b.swizzle(operands[0], &[0, 1, 2][..count as usize])?, Some(self.b.extract(operands[0], count)?))
            }
            false => (operands[0], operands[1..required].first().copied()),
        };
        let mut place = self.resource_element(texture.handle, texture.ty, coordinates, plane)?;
        if let Home::Texel(texel) = &mut place.home {
            texel.offset = operands.get(required).copied();
        }
        self.load(&place).and_then(|value| self.give_status(status.first()).map(|()| value))
    }

    fn sample(&mut self, texture: Subject, level: Level, compares: bool, arguments: &[ExprId]) -> Result<Value> {
        let may_clamp = !matches!(level, Level::Given | Level::Zero);
        let for_level = match level {
            Level::Implicit | Level::Zero => 0,
            Level::Biased | Level::Given => 1,
            Level::Gradients => 2,
        };
        let most =
            2 + usize::from(compares) + for_level + usize::from(!texture.kind.is_cube()) + usize::from(may_clamp);
        let (inputs, status) = arguments.split_at(arguments.len().min(most));
        let (span, sampler) = (self.span, self.handle(inputs[0])?);
        self.at(span);
        let operands = self.values(&inputs[1..])?;
        let (how, rest) = match (compares, &operands[1..]) {
            (true, [reference, rest @ ..]) => (Sampling::default().compare(*reference), rest),
            (_, rest) => (Sampling::default(), rest),
        };
        let (how, rest) = with_level(how, level, rest);
        let mut optional = rest.iter().copied();
        let how = (!texture.kind.is_cube()).then(|| optional.next()).flatten().map_or(how, |offset| how.offset(offset));
        let how = optional.next().map_or(how, |clamp| how.min_level(clamp));
        let sampled = self.b.sample_comparing_in_f32(texture.handle, sampler, operands[0], how)?;
        self.last_load = Some(sampled);
        self.give_status(status.first())?;
        if compares { Ok(sampled) } else { self.element_of_texel(sampled, texture.element) }
    }

    fn gather(&mut self, texture: Subject, method: Method, arguments: &[ExprId], ty: Ty) -> Result<Value> {
        let required = 2 + usize::from(matches!(method, Method::Gather { compares: true, .. }));
        let offsets = match arguments.len() - required {
            _ if texture.kind.is_cube() => 0,
            4.. => 4,
            given => given.min(1),
        };
        let (span, sampler) = (self.span, self.handle(arguments[0])?);
        self.at(span);
        let (operands, stored) =
            (self.values(&arguments[1..required + offsets])?, self.texel_of(texture.element)?.shaped(Shape::Vector(4)));
        let (reference, offsets) = (operands[1..required - 1].first().copied(), &operands[required - 1..]);
        let mut gather = |offset| {
            let gathered = match method {
                Method::Gather { channel, .. } => {
                    self.b.gather(texture.handle, sampler, operands[0], channel.into(), offset, reference)
                }
                _ => self.b.gather_raw(numeric_type(stored), texture.handle, sampler, operands[0], offset),
            };
            self.last_load = gathered.as_ref().ok().copied();
            gathered
        };
        let gathered = match *offsets {
            // Each component comes from a gather of its own. As in DXC, the status is the first one's.
            [a, b, c, d] => {
                let each = [gather(Some(a))?, gather(Some(b))?, gather(Some(c))?, gather(Some(d))?];
                self.last_load = Some(each[0]);
                let lanes = (0u32..)
                    .zip(each)
                    .map(|(lane, gathered)| self.b.extract(gathered, lane))
                    .collect::<Result<Vec<_>>>()?;
                self.b.construct(numeric_type(stored), &lanes)?
            }
            _ => gather(offsets.first().copied())?,
        };
        self.give_status(arguments.get(required + offsets.len()))?;
        self.convert(gathered, stored.into(), ty)
    }

    fn dimensions(&mut self, resource: Subject, arguments: &[ExprId]) -> Result<()> {
        let (kind, handle) = (resource.kind, resource.handle);
        let extents = kind.coordinates() - u32::from(kind.is_cube());
        let (level, outputs) = arguments.split_at(usize::from(arguments.len() as u32 == extents + 2));
        let level = self.values(level)?.first().copied();
        let size = self.b.size(handle, level)?;
        for (position, &output) in (0..).zip(outputs) {
            let value = match kind {
                _ if position < extents => self.scalar_of(size, Shape::Vector(extents as u16), position)?,
                ResourceKind::StructuredBuffer => self.layouts.stride(resource.element, self.rules_of(kind)).into(),
                _ if kind.is_multisampled() => self.b.sample_count(handle)?,
                _ => self.b.level_count(handle)?,
            };
            self.give(output, value, Ty::UINT)?;
        }
        Ok(())
    }
}
