//! From dixel's IR to SPIR-V for Vulkan.
//!
//! Each entry point is legalised, which leaves one structured function over scalars. [`plan`] finds what of that is
//! live, and which construct each join becomes. [`emit`] then goes over it once, puts the vectors together again, and
//! hands instructions to the [`builder`]. A type, variable or capability is declared when code first needs it, so the
//! module holds nothing else. [`bindings`] numbers the descriptors last, as DXC does.
//!
//! This crate is internal to `dixel` and promises no stable API.

#[macro_use]
mod builder;
mod bindings;
mod blocks;
mod debug;
mod descriptors;
mod emit;
mod entry;
mod fold;
mod options;
mod plan;
mod ports;

use dixel_ir::{ConstantId, Contents, EntryPoint, Map, Module, Result, ensure, vulkan::Interface};
use dixel_legalise::Legaliser;
use dixel_spec::triple::{Stage, Target, VulkanVersion};
pub use options::{BindingPoint, Options, Shift};

use crate::{
    builder::{Builder, Val},
    debug::Lines,
    descriptors::Descriptors,
    plan::Plan,
};

/// Holds its buffers between compilations.
pub struct Backend {
    legaliser: Legaliser,
    plan: Plan,
    builder: Builder,
}

impl Default for Backend {
    fn default() -> Self {
        Self { legaliser: Legaliser::for_vulkan(), plan: Plan::default(), builder: Builder::default() }
    }
}

/// What is being compiled, and for what.
#[derive(Clone, Copy)]
struct Job<'a> {
    ir: &'a Contents,
    interface: &'a Interface,
    target: Target,
    options: &'a Options,
}

/// The state of one compilation.
struct Writer<'a> {
    job: Job<'a>,
    legaliser: &'a mut Legaliser,
    plan: &'a mut Plan,
    b: &'a mut Builder,
    descriptors: Descriptors,
    lines: Lines,
    /// The specialisation constants that have been declared.
    constants: Map<ConstantId, Val>,
}

impl Backend {
    /// `entry` names the entry point, if the module has several for the target's stage. A library has them all.
    pub fn compile(
        &mut self,
        module: &Module,
        entry: Option<&str>,
        target: Target,
        options: &Options,
    ) -> Result<Vec<u8>> {
        let ir = Contents::of(module);
        let unstated = Interface::default();
        let version = target.vulkan().unwrap_or(VulkanVersion::V1_0);
        let job = Job { ir, interface: ir.vulkan().unwrap_or(&unstated), target: ir.adjust_target(target), options };

        let Self { legaliser, plan, builder: b } = self;
        b.begin_module(version, target.has_native_16bit_types());
        legaliser.begin_module(ir, job.legalising())?;
        let lines = Lines::new(job, b);
        let mut writer =
            Writer { job, legaliser, plan, b, descriptors: Descriptors::default(), lines, constants: Map::default() };
        for entry in choose_entries(module, entry, target.stage())? {
            writer.entry_point(entry).map_err(|error| error.at(ir.function(entry.function).span))?;
        }
        writer.finish()
    }
}

impl Job<'_> {
    fn legalising(self) -> dixel_legalise::Options {
        dixel_legalise::Options {
            // As from DXC, a loop stays one unless it asks not to. The driver knows best what is worth unrolling.
            unrolls_short_loops: false,
            needs_constant_offsets: true,
            has_native_16bit_types: self.target.has_native_16bit_types(),
            is_library: false,
            has_single_level_exits: true,
            stops: false,
            traces: self.options.describes_source,
        }
    }
}

impl Writer<'_> {
    fn finish(self) -> Result<Vec<u8>> {
        let Job { interface, options, .. } = self.job;
        self.descriptors.bind(self.job, self.b)?;
        interface.capabilities.iter().for_each(|&capability| self.b.require(capability));
        interface.extensions.iter().for_each(|name| self.b.require_extension(name));
        self.b.check_requirements(options)?;
        self.b.finish(options.id_limit)
    }
}

fn choose_entries<'a>(module: &'a Module, name: Option<&str>, stage: Stage) -> Result<&'a [EntryPoint]> {
    let ir = Contents::of(module);
    if stage == Stage::Library && name.is_none() {
        if let Some(&export) = ir.exports.first() {
            let message =
                format_args!("Vulkan links no functions, so `{}` cannot be exported", ir.function(export).name);
            return Err(dixel_ir::Error::of(dixel_ir::Code::Unsupported, message).at(ir.function(export).span));
        }
        ensure!(!ir.entry_points.is_empty(), EntryPoint, "a module for Vulkan needs an entry point");
        return Ok(&ir.entry_points);
    }
    ir.entry_point(name, stage).map(std::slice::from_ref).map_err(|error| error.or_code(dixel_ir::Code::EntryPoint))
}
