//! Ray-tracing pipelines, and their tables of shaders.

use ash::vk::{self, RayTracingShaderGroupTypeKHR as Kind, ShaderStageFlags as Stage};

use crate::{
    Result,
    job::Trace,
    run::{Run, SHADER_RECORD},
    translate::Interface,
};

type Group = vk::RayTracingShaderGroupCreateInfoKHR<'static>;

/// Vulkan fixes the first, and bounds the second.
const HANDLE_BYTES: usize = 32;
const TABLE_ALIGNMENT: usize = 64;

const RECURSION_DEPTH: u32 = 4;

fn empty_group(kind: Kind) -> Group {
    let none = vk::SHADER_UNUSED_KHR;
    Group::default()
        .ty(kind)
        .general_shader(none)
        .closest_hit_shader(none)
        .any_hit_shader(none)
        .intersection_shader(none)
}

fn hit_group(stages: &[vk::PipelineShaderStageCreateInfo], members: &[u32]) -> Result<Group> {
    members.iter().try_fold(empty_group(Kind::TRIANGLES_HIT_GROUP), |group, &member| {
        Ok(match stages.get(member as usize).map(|it| it.stage) {
            Some(Stage::CLOSEST_HIT_KHR) => group.closest_hit_shader(member),
            Some(Stage::ANY_HIT_KHR) => group.any_hit_shader(member),
            Some(Stage::INTERSECTION_KHR) => group.intersection_shader(member).ty(Kind::PROCEDURAL_HIT_GROUP),
            _ => return Err(format!("shader {member} cannot be in a hit group").into()),
        })
    })
}

impl Run<'_> {
    pub fn trace(
        &self,
        stages: &[vk::PipelineShaderStageCreateInfo],
        interface: &Interface,
        trace: &Trace,
    ) -> Result<()> {
        let general = |stage| {
            let own = stages.iter().zip(0..).filter(|(it, _)| it.stage == stage);
            Vec::from_iter(own.map(|(_, position)| empty_group(Kind::GENERAL).general_shader(position)))
        };
        let hit_groups = trace.hit_groups.iter().map(|members| hit_group(stages, members)).collect::<Result<_>>()?;
        let tables = [general(Stage::RAYGEN_KHR), general(Stage::MISS_KHR), hit_groups, general(Stage::CALLABLE_KHR)];
        if tables[0].len() != 1 {
            return Err("a trace needs one ray generation shader".into());
        }

        let (device, groups, point) = (self.device, tables.concat(), vk::PipelineBindPoint::RAY_TRACING_KHR);
        let info = vk::RayTracingPipelineCreateInfoKHR::default()
            .stages(stages)
            .groups(&groups)
            .max_pipeline_ray_recursion_depth(RECURSION_DEPTH)
            .layout(self.bind_descriptors(interface, point)?);
        let (rays, count) = (&device.rays, groups.len());
        let pipelines =
            unsafe { rays.create_ray_tracing_pipelines(Default::default(), Default::default(), &[info], None) };
        let pipeline = pipelines.map_err(|e| e.1)?[0];
        let handles =
            unsafe { rays.get_ray_tracing_shader_group_handles(pipeline, 0, count as u32, count * HANDLE_BYTES) }?;

        let mut handles = handles.chunks(HANDLE_BYTES);
        let [generation, miss, hit, callable] = tables.map(|table| self.table(handles.by_ref().take(table.len())));
        let [x, y, z] = trace.size;
        device.barrier(&[]);
        unsafe {
            device.vk.cmd_bind_pipeline(device.commands, point, pipeline);
            rays.cmd_trace_rays(device.commands, &generation?, &miss?, &hit?, &callable?, x, y, z);
        }
        Ok(())
    }

    /// Every record has the same data after its handle.
    fn table<'h>(&self, handles: impl Iterator<Item = &'h [u8]>) -> Result<vk::StridedDeviceAddressRegionKHR> {
        let data = self.find(SHADER_RECORD.0, SHADER_RECORD.1).map(|bound| bound.data.read()).unwrap_or_default();
        let (stride, mut bytes) = ((HANDLE_BYTES + data.len()).next_multiple_of(TABLE_ALIGNMENT), Vec::new());
        for handle in handles {
            bytes.extend([handle, &data].concat());
            bytes.resize(bytes.len().next_multiple_of(stride), 0);
        }
        let device_address = self.device.address(&self.device.buffer(&bytes)?);
        Ok(vk::StridedDeviceAddressRegionKHR { device_address, stride: stride as u64, size: bytes.len() as u64 })
    }
}
