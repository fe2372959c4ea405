//! Tessellation shaders.
//!
//! Vulkan's control shader is one function, whose invocations write both their control points and the patch. Direct3D has a
//! function for each. So the shader runs twice: once for each control point, keeping only that, and then in a loop over all
//! invocations, keeping only the patch. After a barrier, the loop reads the finished control points.
//!
//! Barriers may also part the work on the patch into *intervals*, each of which needs the one before it done by all
//! invocations. Then the loop has a pass for each, which stops at that interval's end. A pass must repeat the earlier
//! intervals to get its locals back, so each interval works on its own copy of the patch.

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

/// The variables that hold where the loop for the patch stands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PatchLoop {
    pass: Value,
    invocation: Value,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Interval(u32);

impl Interval {
    pub const FIRST: Self = Self(0);
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Phase {
    /// `None` in the run for a control point.
    pub patch_loop: Option<PatchLoop>,
    pub interval: Interval,
    pub is_after_barrier: bool,
}

/// What a control shader does with its outputs between its barriers.
#[derive(Default)]
pub struct Order {
    last_with_patch: Option<Interval>,
    writes_points_after: bool,
    reads_after: bool,
}

impl Reader<'_> {
    #[cold]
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

        let patch_constants = self.patch_function(entry, name, output_points)?;
        self.shader.phase = Phase::default();
        self.b.set_place(place);
        self.b.begin_function(name, &[], Type::VOID)?;
        self.fill_tables()?;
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

    fn patch_function(&mut self, entry: &Entry, name: &str, invocations: u32) -> Result<Function> {
        let pass = self.b.private_variable("pass", Type::U32)?;
        let invocation = self.b.private_variable("invocation", Type::U32)?;
        let start = Phase { patch_loop: Some(PatchLoop { pass, invocation }), ..Phase::default() };
        self.shader.phase = start;
        let main = self.translate_main(entry.function, None)?;
        let last = self.shader.order.last_with_patch.unwrap_or(Interval::FIRST);

        self.b.begin_function(&format!("{name}_patch"), &[], Type::VOID)?;
        self.shader.phase = start;
        self.fill_tables()?;
        for current in 0..=last.0 {
            self.b.store(pass, current)?;
            for earlier in (0..current).rev() {
                self.copy_patch(Interval(earlier), Interval(earlier + 1))?;
            }
            self.initialize_patch()?;
            self.for_each(0u32.into(), invocations.into(), 1, |it, number| {
                it.b.store(invocation, number)?;
                it.initialize_globals()?;
                it.b.call(main, &[]).map(drop)
            })?;
        }
        self.shader.phase.interval = last;
        self.write_outputs(|element| element.direction == Direction::PatchConstant)?;
        self.b.end_function()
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
        match self.shader.phase.patch_loop {
            Some(PatchLoop { invocation, .. }) => self.b.load(invocation),
            None => self.b.control_point_id(),
        }
    }

    pub fn pass_barrier(&mut self, is_in_loop: bool) -> Result<()> {
        let message = "a control shader's barrier must be in its main function, and in no loop";
        ensure!(self.is_in_main() && !is_in_loop, Unsupported, "{message}");
        let phase = &mut self.shader.phase;
        phase.is_after_barrier = true;
        let Some(PatchLoop { pass, .. }) = phase.patch_loop else { return Ok(()) };
        if self.shader.order.last_with_patch != Some(phase.interval) {
            return Ok(());
        }
        let Interval(ended) = phase.interval;
        phase.interval = Interval(ended + 1);
        let is_done = self.b.load(pass).and_then(|pass| self.b.less_equal(pass, ended))?;
        self.when(is_done, Self::return_nothing)
    }

    /// Refuses a control point that may depend on other invocations, since its own run has none of them.
    pub fn note_control_output(&mut self, is_of_patch: bool, is_write: bool) -> Result<()> {
        let (order, Phase { interval, is_after_barrier, .. }) = (&mut self.shader.order, self.shader.phase);
        if is_of_patch {
            order.last_with_patch = Some(interval);
        }
        order.writes_points_after |= !is_of_patch && is_write && is_after_barrier;
        order.reads_after |= !is_write && is_after_barrier;
        let message = "a control shader that reads its outputs after a barrier must write its control points before it";
        ensure!(!(order.writes_points_after && order.reads_after), Unsupported, "{message}");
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
