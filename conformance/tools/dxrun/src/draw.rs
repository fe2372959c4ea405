//! Graphics pipelines, which start with a vertex shader or with a mesh.

use ash::vk::{self, ShaderStageFlags as Stage};

use crate::{
    Result, device,
    job::{Draw, Register, Topology},
    run::{Bound, Run},
    translate::Interface,
};

impl Run<'_> {
    pub fn draw(&self, stages: &[vk::PipelineShaderStageCreateInfo], interface: &Interface, draw: &Draw) -> Result<()> {
        let (device, commands, point) = (&self.device.vk, self.device.commands, vk::PipelineBindPoint::GRAPHICS);
        let layout = self.bind_descriptors(interface, point)?;

        let (mut streams, mut attributes) = (Vec::new(), Vec::new());
        for (input, binding) in interface.inputs.iter().zip(0..) {
            let mut given = draw.attributes.iter();
            let a = given.find(|a| a.semantic.eq_ignore_ascii_case(&input.semantic) && a.index == input.index);
            // Whatever a module calls an input, a job may name it by its location.
            let by_location = || draw.attributes.iter().find(|a| a.semantic == "LOC" && a.index == input.location);
            let a = a.or_else(|| by_location().filter(|_| input.is_located));
            let a = a.ok_or_else(|| format!("the shader needs the attribute {}{}", input.semantic, input.index))?;
            let format = device::format(a.scalar, a.channels)?;
            let stride = a.channels * a.scalar.bytes() as u32;
            streams.push(vk::VertexInputBindingDescription::default().binding(binding).stride(stride));
            attributes.push(vk::VertexInputAttributeDescription {
                location: input.location,
                binding,
                format,
                offset: 0,
            });
            let buffer = self.device.buffer(&a.scalar.encode(&a.data)?)?;
            unsafe { device.cmd_bind_vertex_buffers(commands, binding, &[buffer.handle], &[0]) };
        }

        let targets: Vec<_> = (0..).map_while(|index| self.find(Register { class: 'o', index }, 0)).collect();
        let depth = self.find(Register { class: 'z', index: 0 }, 0);
        let (width, height, view_type, view_mask) = match targets.first().and_then(|t| t.resource.size.as_deref()) {
            Some(&[width, height]) if draw.views == 1 => (width, height, vk::ImageViewType::TYPE_2D, 0),
            Some(&[width, height, layers @ 2..=4]) if draw.views == layers => {
                (width, height, vk::ImageViewType::TYPE_2D_ARRAY, (1 << layers) - 1)
            }
            _ => {
                return Err(
                    "a draw needs a target o0 with a `size` of two numbers, or of three for 2 to 4 `views`".into()
                );
            }
        };
        let first = targets[0].resource;
        let attach = |b: &Bound| -> Result<_> {
            if (&b.resource.size, b.resource.samples) != (&first.size, first.samples) {
                return Err(format!("{} and o0 differ in size or samples", b.resource.label()).into());
            }
            let view = b.image_view(self.device, view_type)?;
            Ok(vk::RenderingAttachmentInfo::default().image_view(view).image_layout(vk::ImageLayout::GENERAL))
        };
        let colors = targets.iter().map(|t| attach(t)).collect::<Result<Vec<_>>>()?;
        let depth_attachment = depth.map(attach).transpose()?.unwrap_or_default();
        let formats = targets.iter().map(|t| device::format(t.resource.scalar, t.resource.channels));
        let formats = formats.collect::<Result<Vec<_>>>()?;
        let mut rendering = vk::PipelineRenderingCreateInfo::default()
            .view_mask(view_mask)
            .color_attachment_formats(&formats)
            .depth_attachment_format(depth.map_or(vk::Format::UNDEFINED, |_| vk::Format::D32_SFLOAT));

        let area = [vk::Rect2D::from(vk::Extent2D { width, height })];
        // A negative height puts clip-space +y at the top, as in Direct3D.
        let viewports =
            [vk::Viewport::default().y(height as f32).width(width as f32).height(-(height as f32)).max_depth(1.0)];
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&area);
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&streams)
            .vertex_attribute_descriptions(&attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(match draw.topology {
            Topology::Triangles => vk::PrimitiveTopology::TRIANGLE_LIST,
            Topology::Strip => vk::PrimitiveTopology::TRIANGLE_STRIP,
            Topology::Lines => vk::PrimitiveTopology::LINE_LIST,
            Topology::Points => vk::PrimitiveTopology::POINT_LIST,
            Topology::LinesAdjacency => vk::PrimitiveTopology::LINE_LIST_WITH_ADJACENCY,
            Topology::TrianglesAdjacency => vk::PrimitiveTopology::TRIANGLE_LIST_WITH_ADJACENCY,
            Topology::Patches(_) => vk::PrimitiveTopology::PATCH_LIST,
        });
        let patch_size = if let Topology::Patches(size) = draw.topology { size } else { 1 };
        let tessellation = vk::PipelineTessellationStateCreateInfo::default().patch_control_points(patch_size);
        let front = if draw.front_ccw { vk::FrontFace::COUNTER_CLOCKWISE } else { vk::FrontFace::CLOCKWISE };
        let raster = vk::PipelineRasterizationStateCreateInfo::default().front_face(front).line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::from_raw(first.samples));
        let depth_test = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(depth.is_some())
            .depth_write_enable(depth.is_some())
            .depth_compare_op(vk::CompareOp::LESS);
        let writes = vec![
            vk::PipelineColorBlendAttachmentState::default()
                .color_write_mask(vk::ColorComponentFlags::RGBA);
            colors.len()
        ];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&writes);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(stages)
            .layout(layout)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .tessellation_state(&tessellation)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .depth_stencil_state(&depth_test)
            .color_blend_state(&blend)
            .push_next(&mut rendering);
        let pass = vk::RenderingInfo::default()
            .render_area(area[0])
            .layer_count(1)
            .view_mask(view_mask)
            .color_attachments(&colors);
        self.device.barrier(&[]);
        unsafe {
            let pipelines = device.create_graphics_pipelines(Default::default(), &[info], None).map_err(|e| e.1)?;
            device.cmd_begin_rendering(commands, &pass.depth_attachment(&depth_attachment));
            device.cmd_bind_pipeline(commands, point, pipelines[0]);
            match (stages[0].stage, draw.groups) {
                (Stage::VERTEX, None) => device.cmd_draw(commands, draw.vertices, draw.instances, 0, 0),
                (Stage::TASK_EXT | Stage::MESH_EXT, Some([x, y, z])) => {
                    self.device.meshes.cmd_draw_mesh_tasks(commands, x, y, z)
                }
                _ => return Err("a draw has `groups` if, and only if, it has a mesh shader".into()),
            }
            device.cmd_end_rendering(commands);
        }
        Ok(())
    }
}
