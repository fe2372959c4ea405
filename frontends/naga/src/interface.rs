//! An entry point's inputs and outputs, declared as naga's HLSL declares them so that both get the same signatures.

use dixel_ir::{Building, Result, Semantic, Type, Value, Varying, bail};
use dixel_spec::semantic::{Direction, Interpolation};
use naga::{Binding, BuiltIn, ConservativeDepth, EarlyDepthTest, Handle, ShaderStage, TypeInner};

use crate::{rays::NO_PIPELINES, translator::Translator, types::length};

/// An argument or result, or a member of one.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub binding: &'a Binding,
    pub ty: Handle<naga::Type>,
    pub argument: usize,
    pub field: Option<u32>,
}

impl Member<'_> {
    pub fn location(&self) -> Option<u32> {
        if let Binding::Location { location, .. } = *self.binding { Some(location) } else { None }
    }

    pub fn built_in(&self) -> Option<BuiltIn> {
        self.binding.to_built_in()
    }
}

pub fn members<'a>(
    module: &'a naga::Module,
    argument: usize,
    ty: Handle<naga::Type>,
    binding: Option<&'a Binding>,
) -> Vec<Member<'a>> {
    match (binding, &module.types[ty].inner) {
        (Some(binding), _) => vec![Member { binding, ty, argument, field: None }],
        (None, TypeInner::Struct { members, .. }) => {
            let fields = members.iter().zip(0..);
            fields
                .filter_map(|(it, field)| {
                    Some(Member { binding: it.binding.as_ref()?, ty: it.ty, argument, field: Some(field) })
                })
                .collect()
        }
        (None, _) => Vec::new(),
    }
}

pub fn inputs<'a>(module: &'a naga::Module, function: &'a naga::Function) -> Vec<Member<'a>> {
    function
        .arguments
        .iter()
        .enumerate()
        .flat_map(|(index, it)| members(module, index, it.ty, it.binding.as_ref()))
        .collect()
}

/// Locations in order, then the built-ins: two stages then agree on their registers.
pub fn sort(members: &mut [Member]) {
    members.sort_by_key(|member| (member.built_in(), member.location()));
}

fn interpolation(kind: Option<naga::Interpolation>, sampling: Option<naga::Sampling>) -> Option<Interpolation> {
    use Interpolation::*;
    use naga::Sampling as At;
    let modes = match kind? {
        naga::Interpolation::Perspective => [Perspective, PerspectiveCentroid, PerspectiveSample],
        naga::Interpolation::Linear => [Linear, LinearCentroid, LinearSample],
        naga::Interpolation::Flat | naga::Interpolation::PerVertex => [Flat; 3],
    };
    Some(match sampling {
        None | Some(At::Center | At::First | At::Either) => modes[0],
        Some(At::Centroid) => modes[1],
        Some(At::Sample) => modes[2],
    })
}

/// The varyings of an entry point, in the order of its signatures.
pub type Varyings = Vec<Varying>;

impl Translator<'_> {
    fn conservative_depth(&self) -> Option<&'static str> {
        match self.entry().early_depth_test.filter(|_| !self.options.multisampled)? {
            EarlyDepthTest::Allow { conservative: ConservativeDepth::GreaterEqual } => Some("SV_DepthGreaterEqual"),
            EarlyDepthTest::Allow { conservative: ConservativeDepth::LessEqual } => Some("SV_DepthLessEqual"),
            EarlyDepthTest::Allow { conservative: ConservativeDepth::Unchanged } | EarlyDepthTest::Force => None,
        }
    }

    fn per_primitive_count(&self) -> usize {
        let all = match &self.entry().mesh_info {
            Some(mesh) => members(self.module, 0, mesh.primitive_output_type, None),
            None => inputs(self.module, &self.entry().function),
        };
        all.iter().filter(|member| matches!(member.binding, Binding::Location { per_primitive: true, .. })).count()
    }

    fn semantic(&self, binding: &Binding, direction: Direction) -> Result<Semantic> {
        let (text, mode) = match *binding {
            Binding::Location { location, blend_src, .. }
                if (self.entry().stage, direction) == (ShaderStage::Fragment, Direction::Output) =>
            {
                (format!("SV_Target{}", location + blend_src.unwrap_or(0)), None)
            }
            // DXC takes naga's `: primitive` for the semantic. That works for one attribute, which must link with ours.
            Binding::Location { per_primitive: true, .. } if self.per_primitive_count() == 1 => {
                ("primitive".to_owned(), Some(Interpolation::Flat))
            }
            Binding::Location { location, per_primitive: true, .. } => {
                (format!("LOC{location}"), Some(Interpolation::Flat))
            }
            Binding::Location { location, interpolation: kind, sampling, .. } => {
                (format!("LOC{location}"), interpolation(kind, sampling))
            }
            Binding::BuiltIn(built_in) => {
                let mode = match built_in {
                    BuiltIn::Position { .. } => self.conservative_depth().map(|_| Interpolation::LinearCentroid),
                    BuiltIn::Barycentric { perspective: false } => Some(Interpolation::Linear),
                    _ => None,
                };
                (self.system_value(built_in)?.to_owned(), mode)
            }
        };
        Ok(mode.into_iter().fold(Semantic::new(&text), Semantic::with_interpolation))
    }

    fn system_value(&self, built_in: BuiltIn) -> Result<&'static str> {
        use BuiltIn::*;
        Ok(match built_in {
            PrimitiveIndex => "SV_PrimitiveID",
            Position { .. } => "SV_Position",
            ClipDistances => "SV_ClipDistance",
            CullDistance => "SV_CullDistance",
            InstanceIndex => "SV_InstanceID",
            VertexIndex => "SV_VertexID",
            FragDepth => self.conservative_depth().unwrap_or("SV_Depth"),
            FrontFacing => "SV_IsFrontFace",
            Barycentric { .. } => "SV_Barycentrics",
            SampleIndex => "SV_SampleIndex",
            SampleMask => "SV_Coverage",
            CullPrimitive => "SV_CullPrimitive",
            PointSize | PointCoord | PointIndex | DrawIndex => bail!("Direct3D 12 has no built-in {built_in:?}"),
            ViewIndex | BaseInstance | BaseVertex | GlobalInvocationId | LocalInvocationId | LocalInvocationIndex
            | WorkGroupId | WorkGroupSize | NumWorkGroups | NumSubgroups | SubgroupId | SubgroupSize
            | SubgroupInvocationId | MeshTaskSize | LineIndices | TriangleIndices | VertexCount | Vertices
            | PrimitiveCount | Primitives => bail!("the built-in {built_in:?} cannot stand here"),
            RayInvocationId | NumRayInvocations | InstanceCustomData | GeometryIndex | WorldRayOrigin
            | WorldRayDirection | ObjectRayOrigin | ObjectRayDirection | RayTmin | RayTCurrentMax | ObjectToWorld
            | WorldToObject | HitKind | HitBarycentrics => bail!("{NO_PIPELINES}"),
        })
    }

    fn declare(
        &mut self,
        varyings: &mut Varyings,
        direction: Direction,
        semantic: Semantic,
        ty: Type,
    ) -> Result<Varying> {
        self.b.varying(direction, semantic, ty).inspect(|&varying| varyings.push(varying))
    }

    fn declare_member(
        &mut self,
        varyings: &mut Varyings,
        direction: Direction,
        member: &Member,
        ty: Type,
    ) -> Result<Varying> {
        let varying = self.declare(varyings, direction, self.semantic(member.binding, direction)?, ty)?;
        if self.is_for_vulkan() {
            self.describe_port(varying, member.binding);
        }
        Ok(varying)
    }

    /// A built-in that is computed rather than read from the signature.
    fn computed_input(&mut self, built_in: BuiltIn) -> Result<Option<Value>> {
        let (size, b) = (self.entry().workgroup_size, &mut self.b);
        let value = match built_in {
            BuiltIn::ViewIndex => b.view_id(),
            BuiltIn::SampleMask => b.coverage(),
            BuiltIn::BaseVertex => b.start_vertex().and_then(|first| b.convert(Type::U32, first)),
            BuiltIn::BaseInstance => b.start_instance(),
            BuiltIn::GlobalInvocationId => b.thread_id(),
            BuiltIn::LocalInvocationId => b.thread_id_in_group(),
            BuiltIn::LocalInvocationIndex => b.thread_index_in_group(),
            BuiltIn::WorkGroupId => b.group_id(),
            BuiltIn::WorkGroupSize => b.construct(Type::U32.vector(3), &size.map(Value::from)),
            BuiltIn::NumWorkGroups => self.special_constants(),
            BuiltIn::SubgroupSize => b.wave_lane_count(),
            BuiltIn::SubgroupInvocationId => b.wave_lane_index(),
            BuiltIn::SubgroupId => b.subgroup_id(),
            BuiltIn::NumSubgroups => b.subgroup_count(size.into_iter().fold(1, u32::saturating_mul)),
            _ => return Ok(None),
        };
        value.map(Some)
    }

    pub fn read_input(&mut self, varyings: &mut Varyings, member: &Member) -> Result<Value> {
        let ty = self.ty(member.ty)?;
        if let Some(varying) = self.vulkan_built_in(varyings, Direction::Input, member.built_in(), ty)? {
            return self.b.read(varying);
        }
        if let Some(value) = member.built_in().map(|built_in| self.computed_input(built_in)).transpose()?.flatten() {
            return Ok(value);
        }
        // A fragment input is an array only if it is read at each vertex.
        if let TypeInner::Array { base, .. } = self.module.types[member.ty].inner {
            let varying =
                self.ty(base).and_then(|base| self.declare_member(varyings, Direction::Input, member, base))?;
            let corners =
                (0..3).map(|corner| self.b.read_at(varying, None, Some(corner.into()))).collect::<Result<Vec<_>>>()?;
            return self.b.construct(ty, &corners);
        }
        let value =
            self.declare_member(varyings, Direction::Input, member, ty).and_then(|varying| self.b.read(varying))?;
        match member.built_in() {
            _ if self.is_for_vulkan() => Ok(value),
            // Direct3D gives the clip space w, and WGSL its reciprocal.
            Some(BuiltIn::Position { .. }) => {
                let reciprocal = self.b.extract(value, 3).and_then(|w| self.b.div(1f32, w))?;
                self.b.insert(value, 3, reciprocal)
            }
            Some(index @ (BuiltIn::VertexIndex | BuiltIn::InstanceIndex))
                if self.options.special_constants_binding.is_some() =>
            {
                let first = self
                    .special_constants()
                    .and_then(|all| self.b.extract(all, u32::from(index == BuiltIn::InstanceIndex)))?;
                self.b.add(value, first)
            }
            _ => Ok(value),
        }
    }

    /// `vertex` is a mesh's vertex or primitive.
    pub fn write_output(
        &mut self,
        varyings: &mut Varyings,
        direction: Direction,
        member: &Member,
        value: Value,
        vertex: Option<Value>,
    ) -> Result<()> {
        if let (Some(built_in), &TypeInner::Array { size, .. }) =
            (member.built_in(), &self.module.types[member.ty].inner)
        {
            return self.write_distances(varyings, built_in, length(size)?, value, vertex);
        }
        let ty = self.ty(member.ty)?;
        let varying = match self.vulkan_built_in(varyings, direction, member.built_in(), ty)? {
            Some(built_in) => built_in,
            None => self.declare_member(varyings, direction, member, ty)?,
        };
        let write = |it: &mut Self| it.b.write_at(varying, value, None, vertex);
        if member.built_in() == Some(BuiltIn::Position { invariant: true }) {
            self.precisely(write)
        } else {
            write(self)
        }
    }

    /// An array would take a register for each distance, and there are only two, so they are packed in fours.
    fn write_distances(
        &mut self,
        varyings: &mut Varyings,
        built_in: BuiltIn,
        count: u32,
        array: Value,
        vertex: Option<Value>,
    ) -> Result<()> {
        let name = self.system_value(built_in)?;
        let distances = (0..count.min(9)).map(|index| self.b.extract(array, index)).collect::<Result<Vec<_>>>()?;
        distances.chunks(4).zip(0..).try_for_each(|(chunk, index)| {
            let ty = Type::F32.vector(chunk.len() as u32);
            let varying = self.declare(varyings, Direction::Output, Semantic::new(&format!("{name}{index}")), ty)?;
            self.b.construct(ty, chunk).and_then(|value| self.b.write_at(varying, value, None, vertex))
        })
    }
}
