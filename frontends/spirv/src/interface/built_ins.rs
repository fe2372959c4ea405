//! The built-in inputs that Direct3D has an operation for, or gives in another form.

use dixel_ir::{Builder, Result, Scalar, Type, Value, bail, ensure};
use dixel_spec::triple::{ShaderModel, Stage};
use spirv::BuiltIn::{self, *};

use crate::{binary::Id, reader::Reader, types::Ty};

impl Reader<'_> {
    pub fn read_built_in(&mut self, built_in: BuiltIn, ty: Id) -> Result<Value> {
        let value = self.built_in_value(built_in)?;
        match *self.module.ty(ty)? {
            Ty::Array(element, Some(1)) => {
                let only = self.fitted(value, self.module.number(element)?)?;
                self.ty(ty).and_then(|ty| self.b.construct(ty, &[only]))
            }
            _ => {
                // The masks of SPV_KHR_shader_ballot, and some compilers' ids, have other lengths.
                let number = self.module.number(ty)?;
                let is_shorter = !number.shape.is_matrix() && number.shape.rows < self.b.shape(value)?.rows;
                let value =
                    if is_shorter { self.b.swizzle(value, &[0, 1, 2][..number.shape.rows.into()])? } else { value };
                self.fitted(value, number)
            }
        }
    }

    pub fn built_in_value(&mut self, built_in: BuiltIn) -> Result<Value> {
        if let Some(slot) = self.input_slot(built_in) {
            return self.read_slot(slot, None, None, None).and_then(|given| self.adjusted(built_in, given));
        }
        let (stage, is_for_vulkan, b) = (self.shader.stage, self.is_for_vulkan(), &mut self.b);
        match built_in {
            PointSize => Ok(1f32.into()),
            BaseVertex if self.target.shader_model() >= ShaderModel::V6_8 => b.start_vertex(),
            BaseInstance if self.target.shader_model() >= ShaderModel::V6_8 => b.start_instance(),
            BaseVertex => self.draw_constants(Type::U32, 0),
            BaseInstance => self.draw_constants(Type::U32, 4),
            DrawIndex if stage == Stage::Vertex => self.draw_constants(Type::U32, 8),
            DrawIndex if matches!(stage, Stage::Mesh | Stage::Amplification) => self.draw_constants(Type::U32, 12),
            NumWorkgroups => {
                ensure!(
                    self.linked_task().is_none(),
                    Unsupported,
                    "Direct3D does not tell a mesh shader how many groups its task has launched; put that in the payload"
                );
                self.draw_constants(Type::U32.vector(3), 0)
            }
            // Direct3D runs a command list on one device.
            DeviceIndex => Ok(0u32.into()),
            ViewIndex => b.view_id(),
            // Direct3D gives each sample the coverage of the whole pixel.
            SampleMask if self.shader.interface.is_per_sample && !is_for_vulkan => {
                let (covered, sample) = (b.coverage()?, self.built_in_value(SampleId)?);
                self.b.shl(1u32, sample).and_then(|own| self.b.and(covered, own))
            }
            SampleMask => b.coverage(),
            FullyCoveredEXT => b.inner_coverage().and_then(|bits| b.not_equal(bits, 0u32)),
            HelperInvocation if self.target.shader_model() >= ShaderModel::V6_6 => b.is_helper_lane(),
            HelperInvocation => b.coverage().and_then(|samples| b.equal(samples, 0u32)),
            PrimitiveId if matches!(stage, Stage::Hull | Stage::Domain) => b.patch_id(),
            InvocationId if stage == Stage::Geometry => b.geometry_instance(),
            InvocationId => self.invocation_in_patch(),
            TessCoord => b.domain_location(),
            PatchVertices => self.patch_size().map(Value::from),

            GlobalInvocationId => b.thread_id(),
            LocalInvocationId => b.thread_id_in_group(),
            LocalInvocationIndex => b.thread_index_in_group(),
            WorkgroupId => b.group_id(),
            WorkgroupSize => {
                b.construct(Type::U32.vector(3), &self.shader.modes.threads.unwrap_or([1; 3]).map(Value::from))
            }
            SubgroupSize => b.wave_lane_count(),
            SubgroupLocalInvocationId => b.wave_lane_index(),
            SubgroupId => b.subgroup_id(),
            NumSubgroups => b.subgroup_count(self.shader.invocations()),
            SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask => {
                lane_mask(b, built_in)
            }

            LaunchIdKHR => b.ray_index(),
            LaunchSizeKHR => b.ray_dimensions(),
            WorldRayOriginKHR => b.world_ray_origin(),
            WorldRayDirectionKHR => b.world_ray_direction(),
            ObjectRayOriginKHR => b.object_ray_origin(),
            ObjectRayDirectionKHR => b.object_ray_direction(),
            RayTminKHR => b.ray_t_min(),
            RayTmaxKHR | HitTNV => b.ray_t_current(),
            IncomingRayFlagsKHR => b.ray_flags(),
            ObjectToWorldKHR => b.object_to_world(),
            WorldToObjectKHR => b.world_to_object(),
            HitKindKHR => b.hit_kind(),
            InstanceCustomIndexKHR => b.hit_instance_id(),
            InstanceId => b.hit_instance_index(),
            RayGeometryIndexKHR => b.hit_geometry_index(),
            PrimitiveId => b.hit_primitive_index(),
            _ => bail!(Unsupported, "Direct3D has no input for the built-in {built_in:?}"),
        }
    }

    fn adjusted(&mut self, built_in: BuiltIn, given: Value) -> Result<Value> {
        if self.is_for_vulkan() {
            return Ok(given);
        }
        let b = &mut self.b;
        match built_in {
            // Direct3D gives the clip space w, and Vulkan its reciprocal.
            FragCoord => {
                let reciprocal = b.extract(given, 3).and_then(|w| b.div(1f32, w))?;
                b.insert(given, 3, reciprocal)
            }
            SamplePosition => b.target_sample_position(given).and_then(|from_centre| b.add(from_centre, 0.5f32)),
            // Direct3D counts from zero. A shader that does not ask for the base keeps to that, and needs nothing more.
            VertexIndex | InstanceIndex => {
                let base = if built_in == VertexIndex { BaseVertex } else { BaseInstance };
                if !self.shader.interface.uses(base) {
                    return Ok(given);
                }
                let first = self.built_in_value(base).and_then(|first| self.b.cast(first, Scalar::U32))?;
                self.b.add(given, first)
            }
            _ => Ok(given),
        }
    }
}

fn lane_mask(b: &mut Builder, built_in: BuiltIn) -> Result<Value> {
    let (own, count) = (b.wave_lane_index()?, b.wave_lane_count()?);
    let next = b.add(own, 1u32)?;
    let [start, end] = match built_in {
        SubgroupEqMask => [own, next],
        SubgroupGeMask => [own, count],
        SubgroupGtMask => [next, count],
        SubgroupLeMask => [0u32.into(), next],
        _ => [0u32.into(), own],
    };
    let (before, within) = (crate::code::lanes_below(b, start)?, crate::code::lanes_below(b, end)?);
    b.xor(within, before)
}
