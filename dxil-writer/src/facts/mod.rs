//! What is true of the code that survives. The metadata and every container part are written from this alone.

mod barriers;
mod calls;
mod counters;
mod coverage;
mod dependencies;
mod function;
mod legality;
mod outline;
mod usage;

use std::mem::take;

use dixel_container::{psv::Dependencies, reflection::counters::Counts};
use dixel_ir::{EntryPoint, Function, Result, emptied, ensure};
use dixel_spec::{
    flags::ShaderFlags,
    node::Node,
    ops::Lanes,
    resource::{ResourceClass, ResourceKind},
    subobject::Subobject,
    triple::{ShaderModel, Stage, Stages, Target, ValidatorVersion},
};
pub use function::FunctionFacts;

use crate::{
    bind::{UsedResource, Views},
    low::{AddressSpace, Builder, Module, Val},
    program::{Program, Role, Unit},
    signature::Signatures,
};

/// Buffers that outlive one compilation.
#[derive(Default)]
pub struct Scratch {
    /// By unit.
    outlines: Vec<outline::Outline>,
    flow: dependencies::Scratch,
    /// These three are empty.
    units: Vec<Unit<'static>>,
    functions: Vec<FunctionFacts<'static>>,
    entries: Vec<EntryFacts<'static>>,
}

impl Scratch {
    /// An empty list, whose memory comes back with [`Facts::collect`].
    pub fn spare_units<'a>(&mut self) -> Vec<Unit<'a>> {
        take(&mut self.units)
    }

    /// Keeps the memory of facts that are no longer needed.
    pub fn take_back(&mut self, facts: Facts) {
        self.functions = emptied(facts.functions);
        self.entries = emptied(facts.entries);
    }
}

/// The finished code, swept and bound.
pub struct Code<'a> {
    pub module: &'a Builder,
    /// By unit.
    pub functions: &'a [Val],
    /// The imported functions that lowering declared.
    pub imports: &'a [(Function, Val)],
    pub views: &'a Views,
}

pub struct Facts<'a> {
    pub flags: ShaderFlags,
    /// Constant buffers, samplers, SRVs, then UAVs.
    pub resources: Vec<UsedResource<'a>>,
    /// By unit.
    pub functions: Vec<FunctionFacts<'a>>,
    pub entries: Vec<EntryFacts<'a>>,
    pub groupshared_bytes: u32,
    pub counts: Counts,
    /// The imported functions that are called, with their declarations.
    pub imports: Vec<(Function, Val)>,
}

pub struct EntryFacts<'a> {
    pub entry: &'a EntryPoint,
    /// Its place among the functions.
    pub unit: usize,
    /// With the masks of what the code uses.
    pub signatures: Signatures<'a>,
    pub dependencies: Dependencies,
    pub node: Option<Box<Node>>,
}

impl<'a> Facts<'a> {
    pub fn collect(
        program: &Program<'a>,
        mut units: Vec<Unit<'a>>,
        code: &Code,
        mut resources: Vec<UsedResource<'a>>,
        scratch: &mut Scratch,
    ) -> Result<Self> {
        let module = code.module;
        let mut functions = take(&mut scratch.functions);
        let mut counts = Counts::default();
        counters::count_globals(module, &mut counts);
        scratch.outlines.resize_with(scratch.outlines.len().max(units.len()), Default::default);
        for ((unit, &value), outline) in units.iter().zip(code.functions).zip(&mut scratch.outlines) {
            outline.draw(module, value, &mut counts);
            functions.push(FunctionFacts::collect(program, unit, value, outline, code)?);
        }
        calls::absorb_callees(program, &units, &mut functions, module)?;
        functions.iter_mut().zip(&units).for_each(|(function, unit)| function.finish(unit, program.target));
        for source in functions.iter().flat_map(|function| &function.with_atomic_int64) {
            if let Some(resource) = resources.iter_mut().find(|resource| resource.source == *source) {
                resource.record.uses_atomic_int64 = true;
            }
        }
        if let Some(signature) = units.iter().find_map(|unit| unit.entry?.root_signature.as_ref()) {
            coverage::check(program, signature, &resources, functions.iter().map(|function| function.flags).collect())?;
        }

        let mut entries = take(&mut scratch.entries);
        for (index, unit) in units.iter_mut().enumerate() {
            let (Role::Entry, Some(entry)) = (unit.role, unit.entry) else { continue };
            let phases = index - usize::from(unit.stage() == Stage::Hull)..index + 1;
            let (phases, outlines) = (&code.functions[phases.clone()], &scratch.outlines[phases]);
            usage::set_masks(program.ir, unit, outlines)?;
            let (signatures, node) = (take(&mut unit.signatures), unit.node.take());
            let EntryFacts { signatures, dependencies, .. } = entries.push_mut(EntryFacts {
                entry,
                unit: index,
                signatures,
                dependencies: Dependencies::default(),
                node,
            });
            if !signatures.is_empty() && !program.is_library() {
                dependencies::trace(module, phases, outlines, signatures, dependencies, &mut scratch.flow);
            }
        }

        scratch.units = emptied(units);

        let imports = code.imports.iter().copied().filter(|&(_, callee)| module.is_live(callee)).collect();
        let groupshared_bytes = groupshared_bytes(program, module)?;
        let mut facts =
            Self { flags: ShaderFlags::empty(), resources, functions, entries, groupshared_bytes, counts, imports };
        facts.settle_flags(program);
        facts.settle_aliasing(program)?;
        Ok(facts)
    }

    /// Adds the flags that depend on the whole module. Older validators gave some of them to every function.
    fn settle_flags(&mut self, program: &Program) {
        let (target, mut everywhere) = (program.target, ShaderFlags::empty());
        let all = || self.resources.iter().map(|resource| resource.record);
        let uavs = || all().filter(|resource| resource.class == ResourceClass::Uav);
        let is_recent = target.follows(ValidatorVersion::V1_8);
        if !is_recent {
            let needs_tier_1_1 = |(_, subobject): &(String, Subobject)| match *subobject {
                Subobject::PipelineConfig { flags, .. } => flags.is_some(),
                Subobject::StateObjectConfig { flags } => flags & ALLOW_STATE_OBJECT_ADDITIONS != 0,
                _ => false,
            };
            let has_subobjects = program.is_library() && target.follows(ValidatorVersion::V1_5);
            everywhere
                .set(ShaderFlags::RAYTRACING_1_1, has_subobjects && program.ir.subobjects.iter().any(needs_tier_1_1));
            everywhere.set(ShaderFlags::WRITABLE_MSAA, uavs().any(|uav| uav.kind.is_multisampled()));
            everywhere.set(ShaderFlags::RESOURCES_MAY_NOT_ALIAS, uavs().count() > 0 && target.rules_out_aliasing());
        }
        self.functions.iter_mut().for_each(|function| function.flags |= everywhere);

        let mut flags =
            self.functions.iter().map(|function| function.flags).collect::<ShaderFlags>() - ShaderFlags::FUNCTION_ONLY;
        let slots = |count: u32| if target.follows(ValidatorVersion::V1_6) { count.min(9) } else { 1 };
        let is_unusual_stage = match target.stage() {
            Stage::Vertex | Stage::Hull | Stage::Domain | Stage::Geometry => true,
            Stage::Compute | Stage::Pixel => false,
            _ => !is_recent,
        };
        let is_plain_buffer = |kind| matches!(kind, ResourceKind::RawBuffer | ResourceKind::StructuredBuffer);
        flags.set(ShaderFlags::UAVS_64, uavs().map(|uav| slots(uav.binding.count())).sum::<u32>() > 8);
        flags.set(ShaderFlags::UAVS_AT_EVERY_STAGE, is_unusual_stage && uavs().count() > 0);
        flags.set(ShaderFlags::RASTERIZER_ORDERED_VIEWS, uavs().any(|uav| uav.rasterizer_ordered));
        flags.set(ShaderFlags::RAW_AND_STRUCTURED_BUFFERS, all().any(|resource| is_plain_buffer(resource.kind)));
        flags.set(ShaderFlags::ALL_RESOURCES_BOUND, target.has_all_resources_bound());
        flags.set(ShaderFlags::UNOPTIMIZED, !target.optimizes());
        self.flags = flags;
    }

    /// The validator takes a shader with no flags at all to promise that its UAVs do not overlap.
    fn settle_aliasing(&mut self, program: &Program) -> Result<()> {
        let has_flags = !self.flags.is_empty() || self.entries.iter().any(|it| it.entry.early_depth_stencil);
        let withholds = program.target.shader_model() >= ShaderModel::V6_7 && !program.target.rules_out_aliasing();
        if !withholds || has_flags || program.is_library() {
            return Ok(());
        }
        let uavs = self.resources.iter().filter(|resource| resource.record.class == ResourceClass::Uav);
        let count = uavs.fold(0, |count: u32, uav| count.saturating_add(uav.record.binding.count()));
        let message = "from model 6.7, UAVs can overlap only in a shader with some other flag";
        ensure!(count <= 1, Target, "{message}; ask for 6.6, or add `-all-resources-bound`");
        self.flags.set(ShaderFlags::RESOURCES_MAY_NOT_ALIAS, count == 1);
        Ok(())
    }
}

/// Validator 1.8 refuses derivatives in a thread group when a module claims an older one. And the older ones make a
/// library with a UAV require UAVs at every stage, which it does not need, and do not look into calls.
pub fn settle_target(target: Target, units: &[Unit], functions: &[Val], module: &Module) -> Target {
    let may_have_quads =
        |unit: &Unit| Stages::THREAD_GROUP.contains(unit.stage()) && target.shader_model() >= ShaderModel::V6_6;
    let takes_derivatives = |function| module.calls(function).any(|(_, op)| op.info().lanes == Lanes::Gradient);
    let is_library_with_uav = target.stage() == Stage::Library && module.live_views().any(|view| view.ty.writable);
    let needs_1_8 = is_library_with_uav
        || functions.iter().any(|&function| module.function(function).is_outlined)
        || units.iter().zip(functions).any(|(unit, &function)| may_have_quads(unit) && takes_derivatives(function));
    if needs_1_8 { target.following(ValidatorVersion::V1_8) } else { target }
}

const ALLOW_STATE_OBJECT_ADDITIONS: u32 = 4;

fn groupshared_bytes(program: &Program, module: &Module) -> Result<u32> {
    let live = module.globals.iter().filter(|global| module.is_live(global.value));
    let shared = live
        .map(|global| module.types.pointee(module[global.value].ty))
        .filter(|&(_, space)| space == AddressSpace::Groupshared);
    let bytes: u64 =
        shared.map(|(ty, _)| u64::from(module.types.size(ty, program.target.has_native_16bit_types()))).sum();
    let most = if program.target.stage() == Stage::Mesh { 28672 } else { 32768 };
    ensure!(bytes <= most, Limit, "the shader uses {bytes} bytes of groupshared memory, but may use only {most}");
    Ok(bytes as u32)
}
