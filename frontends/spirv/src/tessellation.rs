//! Tessellation shaders.
//!
//! Vulkan's control shader is one function, whose invocations write both their control points and the patch. Direct3D has a
//! function for each. So the shader runs twice: once for each control point, keeping only that, and then in a loop over all
//! invocations, keeping only the patch. After a barrier, the loop reads the finished control points.

use dixel_ir::{Building, Function, Pipeline, Result, Type, Value, bail, ensure};
use dixel_spec::{
    pipeline::{TessellatorDomain, TessellatorOutput},
    semantic::Direction,
    triple::Stage,
};

use crate::{module::Entry, reader::Reader};

/// The length that GLSL gives an array of control points, whatever the patch has.
const MAX_PATCH_VERTICES: u32 = 32;
const MAX_FACTOR: f32 = 64.0;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Phase {
    /// In the loop for the patch, the variable that holds the invocation's number.
    pub invocation: Option<Value>,
    pub is_after_barrier: bool,
}

/// What a control shader does with its outputs on each side of its barrier.
#[derive(Default)]
pub struct Order {
    writes_patch_before: bool,
    touches_patch_after: bool,
    writes_points_after: bool,
    reads_after: bool,
}

impl Reader<'_> {
    pub fn hull_shader(&mut self, entry: &Entry, name: &str) -> Result<(Function, Pipeline)> {
        let (modes, place) = (self.shader.modes.tessellation, self.b.place());
        let (domain, output_points) =
            (self.stated(modes.domain, "domain")?, self.stated(modes.control_points, "count of control points")?);
        let output = match domain {
            _ if modes.makes_points => TessellatorOutput::Point,
            TessellatorDomain::Isoline => TessellatorOutput::Line,
            _ if self.stated(modes.is_clockwise, "order of vertices")? => TessellatorOutput::TriangleCw,
            _ => TessellatorOutput::TriangleCcw,
        };
        let partitioning = self.stated(modes.partitioning, "spacing")?;

        self.b.begin_function(&format!("{name}_patch"), &[], Type::VOID)?;
        let invocation = self.b.private_variable("invocation", Type::U32)?;
        self.initialize_patch()?;
        self.for_each(0u32.into(), output_points.into(), 1, |it, number| {
            it.shader.phase = Phase { invocation: Some(invocation), is_after_barrier: false };
            it.b.store(invocation, number)?;
            it.initialize_globals()?;
            it.call_main(entry.function)
        })?;
        self.write_outputs(|element| element.direction == Direction::PatchConstant)?;
        let patch_constants = self.b.end_function()?;

        self.shader.phase = Phase::default();
        self.b.set_place(place);
        self.b.begin_function(name, &[], Type::VOID)?;
        self.initialize_patch()?;
        self.initialize_globals()?;
        self.call_main(entry.function)?;
        self.write_outputs(|element| element.direction == Direction::Output)?;
        let input_points = self.patch_size()?;
        let pipeline = Pipeline::Hull {
            patch_constants,
            input_points,
            output_points,
            domain,
            partitioning,
            output,
            max_factor: MAX_FACTOR,
        };
        Ok((self.b.end_function()?, pipeline))
    }

    pub fn domain_pipeline(&mut self) -> Result<Pipeline> {
        let domain = self.stated(self.shader.modes.tessellation.domain, "domain")?;
        Ok(Pipeline::Domain { domain, input_points: self.patch_size()? })
    }

    /// How many control points the shader reads. Vulkan leaves that to the pipeline.
    pub fn patch_size(&self) -> Result<u32> {
        let declared = self.shader.interface.input_vertices.filter(|&length| length < MAX_PATCH_VERTICES);
        let written = self.shader.modes.tessellation.control_points;
        let size = match self.shader.stage {
            _ if self.is_for_vulkan() => declared.or(Some(MAX_PATCH_VERTICES)),
            Stage::Hull => self.options.patch_size.or(declared).or(written),
            _ => written.or(self.options.patch_size).or(declared),
        };
        self.stated(size, "count of control points")
    }

    pub fn stated<T>(&self, mode: Option<T>, what: &str) -> Result<T> {
        let other = if self.shader.stage == Stage::Hull { "evaluation" } else { "control" };
        let needer = if self.is_for_vulkan() { "dixel" } else { "Direct3D" };
        let Some(mode) = mode else {
            bail!(Usage, "{needer} needs the {what} of the tessellation here; name the {other} shader with `--link-to`")
        };
        Ok(mode)
    }

    pub fn invocation_in_patch(&mut self) -> Result<Value> {
        match self.shader.phase.invocation {
            Some(variable) => self.b.load(variable),
            None => self.b.control_point_id(),
        }
    }

    pub fn pass_barrier(&mut self) -> Result<()> {
        ensure!(self.is_in_main(), Unsupported, "a control shader's barrier must be in its main function");
        self.shader.phase.is_after_barrier = true;
        Ok(())
    }

    /// Refuses what depends on invocations running side by side in more ways than the two runs can follow.
    pub fn note_control_output(&mut self, is_of_patch: bool, is_write: bool) -> Result<()> {
        let (order, is_after) = (&mut self.shader.order, self.shader.phase.is_after_barrier);
        order.writes_patch_before |= is_of_patch && is_write && !is_after;
        order.touches_patch_after |= is_of_patch && is_after;
        order.writes_points_after |= !is_of_patch && is_write && is_after;
        order.reads_after |= !is_write && is_after;
        let is_tangled = (order.writes_patch_before && order.touches_patch_after)
            || (order.writes_points_after && order.reads_after);
        let message = "a control shader with a barrier must write its control points before it, and its patch after it";
        ensure!(!is_tangled, Unsupported, "{message}");
        Ok(())
    }

    pub fn note_side_effect(&self) -> Result<()> {
        ensure!(
            self.shader.stage != Stage::Hull,
            Unsupported,
            "a control shader cannot write buffers or images, since it runs twice"
        );
        Ok(())
    }
}
