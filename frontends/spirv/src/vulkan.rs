//! What is passed on as it came, when the target is Vulkan again.

use dixel_ir::{
    Function, Result, Value, ensure,
    vulkan::{Descriptor, Source},
};
use spirv::{Decoration, Dim, ExecutionMode, Op, StorageClass};

use crate::{binary::Id, module::Entry, reader::Reader, types::Ty};

impl Reader<'_> {
    pub fn is_for_vulkan(&self) -> bool {
        self.target.vulkan().is_some()
    }

    /// `resource` stands for the variable `id`, or for one half of it if that is a sampled image.
    pub fn pass_on_descriptor(&mut self, resource: Value, id: Id) -> Result<()> {
        let (module, variable) = (self.module, self.module.variable(id)?);
        let source = match variable.class {
            StorageClass::PushConstant => Source::PushConstants,
            StorageClass::ShaderRecordBufferKHR => Source::ShaderRecord,
            _ => Source::Register,
        };
        let mut descriptor = Descriptor { source, ..Descriptor::default() };
        let element = module.ty(module.innermost(variable.pointee))?;
        if let Ty::Image(image) | Ty::SampledImage(image) = element {
            ensure!(!image.is_storage || image.dim != Dim::DimCube, Unsupported, "dixel writes no storage cubes");
            descriptor.format = Some(image.format);
            descriptor.attachment_index = module.decoration(id, None, Decoration::InputAttachmentIndex);
            descriptor.is_combined = matches!(element, Ty::SampledImage(_)) && image.dim != Dim::DimBuffer;
            descriptor.is_never_written = module.has(id, Decoration::NonWritable);
        }
        self.vulkan.describe(resource, descriptor);
        Ok(())
    }

    /// Those that the IR's pipelines have no place for.
    pub fn pass_on_modes(&mut self, function: Function, entry: &Entry) -> Result<()> {
        use ExecutionMode::*;
        let module = self.module;
        let is_own = |op, first| op == Op::ExecutionMode && first == Some(entry.function);
        for inst in module.insts[..module.first_function].iter().filter(|it| is_own(it.op, it.ids(0).next())) {
            let mode = inst.choice(1, ExecutionMode::from_u32)?;
            let tessellates = matches!(
                mode,
                SpacingEqual
                    | SpacingFractionalEven
                    | SpacingFractionalOdd
                    | VertexOrderCw
                    | VertexOrderCcw
                    | PointMode
            );
            let gathers_lanes = matches!(
                mode,
                DerivativeGroupLinearKHR
                    | DerivativeGroupQuadsKHR
                    | MaximallyReconvergesKHR
                    | QuadDerivativesKHR
                    | RequireFullQuadsKHR
                    | SubgroupUniformControlFlowKHR
            );
            let is_passed_on = gathers_lanes || (tessellates && entry.stage == dixel_spec::triple::Stage::Domain);
            // GLSL may state one more than once.
            if is_passed_on && !self.vulkan.modes.contains(&(function, mode)) {
                self.vulkan.modes.push((function, mode));
            }
        }
        self.vulkan.keeps_special_floats |= self.shader.modes.keeps_special_floats;
        if module.has_open_constants || self.options.tokens.is_some_and(|tokens| tokens.has_open_constants) {
            self.warn("specialisation constants keep the values that they have now; `--override` gives them others");
        }
        Ok(())
    }
}
