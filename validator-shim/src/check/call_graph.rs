//! What each function needs through those that it calls, held against the entry points and the module's flags.

use dixel_spec::{
    flags::ShaderFlags as F,
    resource::ResourceClass,
    semantic::SemanticKind,
    triple::{ShaderModel, Stage, Stages, ValidatorVersion},
};

use super::{
    Checker, Findings,
    needs::{Needs, UNCHECKED},
};
use crate::{
    module::FunctionId,
    rule::{Flow, Meta, Sm},
    shader::{Entry, Resource, Side},
};

impl Checker<'_> {
    /// Adds what the metadata and the callees imply, then holds the result against what the module declares.
    pub(super) fn complete_needs(&self, findings: &mut Findings, has_tier_1_1_subobject: bool) {
        let shader = self.shader;
        let uavs = shader.resources(ResourceClass::Uav);
        // Before validator 1.8, every function needs these, whatever its own code does.
        let mut common = Needs::default();
        if !shader.follows(ValidatorVersion::V1_8) {
            common.add(F::RESOURCES_MAY_NOT_ALIAS, !uavs.is_empty());
            common.add(F::WRITABLE_MSAA, uavs.iter().any(|uav| uav.kind.is_multisampled()));
            common.add(F::RAYTRACING_1_1, has_tier_1_1_subobject && shader.follows(ValidatorVersion::V1_5));
        }
        for function in self.callees_first(findings) {
            let mut needs = findings.needs[function.index()];
            needs.flags |= common.flags;
            self.add_own_needs(function, &mut needs);
            for callee in findings.callees[function.index()].iter().filter(|_| shader.follows(ValidatorVersion::V1_8)) {
                let Needs { flags, first_model, stages } = findings.needs[callee.index()];
                needs.flags |= flags;
                needs.model(first_model);
                needs.stages &= stages;
            }
            findings.needs[function.index()] = needs;
        }
        for function in self.module.definitions() {
            self.settle(self.entry_of(function), &mut findings.needs[function.index()]);
        }
        self.module_flags(findings);
    }

    /// The defined functions, each after those that it calls.
    fn callees_first(&self, findings: &Findings) -> Vec<FunctionId> {
        let module = self.module;
        let (mut is_begun, mut is_done) = (vec![false; module.functions.len()], vec![false; module.functions.len()]);
        let (mut order, mut stack) = (Vec::new(), Vec::new());
        let roots: Vec<_> = module.definitions().collect();
        stack.push((None, roots.iter()));
        while let Some((function, callees)) = stack.last_mut() {
            match callees.find(|&&callee| !module[callee].is_declaration && !is_done[callee.index()]) {
                Some(&callee) if std::mem::replace(&mut is_begun[callee.index()], true) => {
                    self.report
                        .add(Flow::NoRecursion, format_args!("{} calls itself", module.quote(module[callee].name)));
                }
                Some(&callee) => stack.push((Some(callee), findings.callees[callee.index()].iter())),
                None => {
                    order.extend(function.inspect(|function| is_done[function.index()] = true));
                    stack.pop();
                }
            }
        }
        order
    }

    fn add_own_needs(&self, function: FunctionId, needs: &mut Needs) {
        use SemanticKind::*;
        use Stage::*;
        let shader = self.shader;
        if let Some(entry) = self.entry_of(function) {
            let has = |side, kind| entry.signature(side).iter().any(|element| element.kind == kind);
            let has_layer = |side| has(side, RenderTargetArrayIndex) || has(side, ViewportArrayIndex);
            let reads_early = entry.stage == Geometry
                || matches!(entry.stage, Hull | Domain) && shader.follows(ValidatorVersion::V1_4);
            let writes_early = matches!(entry.stage, Vertex | Hull | Domain);
            let is_early = reads_early && has_layer(Side::Input) || writes_early && has_layer(Side::Output);
            needs.add(F::ARRAY_INDEX_BEFORE_RASTERIZER, is_early);
            needs.add(F::SHADING_RATE, has(Side::Input, ShadingRate) || has(Side::Output, ShadingRate));
            needs.add(F::BARYCENTRICS, has(Side::Input, Barycentrics));
            needs.add(F::STENCIL_REF, has(Side::Output, StencilRef));
            let is_mesh = matches!(
                if shader.follows(ValidatorVersion::V1_8) { entry.stage } else { shader.stage },
                Mesh | Amplification
            );
            needs.add(F::MESH_DERIVATIVES, is_mesh && needs.flags.contains(F::USES_DERIVATIVES));
        }
        needs.flags |= shader.flags & F::NATIVE_LOW_PRECISION;
        if shader.dxil < [1, 7] || !shader.flags.contains(F::RESOURCES_MAY_NOT_ALIAS) && !shader.flags.is_empty() {
            needs.flags -= F::RESOURCES_MAY_NOT_ALIAS;
        }
        if !shader.follows(ValidatorVersion::V1_6) {
            needs.flags -= F::BARYCENTRICS;
        }
        if !shader.follows(ValidatorVersion::V1_8) {
            needs.flags -= F::FUNCTION_ONLY;
        }
    }

    /// Fixes a function's model and stages, and checks that an entry point can do all that it calls.
    fn settle(&self, entry: Option<&Entry>, needs: &mut Needs) {
        let shader = self.shader;
        needs.model(model_for(needs.flags, shader.follows(ValidatorVersion::V1_8)));
        let Some(entry) = entry else {
            // Validator 1.5 added the two stages of mesh shading, and 1.8 that of work graphs.
            if !shader.follows(ValidatorVersion::V1_5) {
                needs.stages &= u16::MAX >> 3;
            } else if !shader.follows(ValidatorVersion::V1_8) {
                needs.stages &= u16::MAX >> 1;
            }
            return;
        };
        needs.stages &= Stages::of(&[entry.stage]).bits();
        let has_group = entry.has_group();
        let has_quads = Stages::THREAD_GROUP.contains(entry.stage) && needs.flags.contains(F::USES_DERIVATIVES);
        if shader.follows(ValidatorVersion::V1_8) {
            needs.model(entry.stage.first_model());
            needs.add(F::MESH_DERIVATIVES, has_quads && matches!(entry.stage, Stage::Mesh | Stage::Amplification));
            match entry.wave_size {
                [(1..), (1..), _] => needs.model(ShaderModel::V6_8),
                [least, ..] if least > 0 || has_quads => needs.model(ShaderModel::V6_6),
                _ => {}
            }
        }

        let name = self.module.quote(self.module[entry.function].name);
        let require = |holds, rule: Sm, cause: std::fmt::Arguments| {
            self.report.require(holds, rule, format_args!("{name} {cause}"))
        };
        let (stage, first) = (entry.stage, needs.first_model);
        require(needs.stages != 0, Sm::IncompatibleStage, format_args!("does what no {stage} shader can"));
        let rule = if has_quads && shader.model < ShaderModel::V6_6 {
            Sm::IncompatibleDerivInComputeShaderModel
        } else {
            Sm::IncompatibleShaderModel
        };
        require(shader.model >= first, rule, format_args!("needs shader model {first}"));
        require(
            has_group || !has_quads,
            Sm::IncompatibleDerivLaunch,
            format_args!("takes derivatives in a thread launch"),
        );
        let [x, y, z] = entry.threads;
        let forms_quads = if [y, z] == [1, 1] { x % 4 == 0 } else { x % 2 == 0 && y % 2 == 0 };
        let cause = format_args!("takes derivatives in a group of {x}x{y}x{z}, which does not divide into quads");
        require(!has_quads || forms_quads, Sm::IncompatibleThreadGroupDim, cause);
        let lacks_group = !has_group && needs.flags.contains(F::REQUIRES_GROUP);
        require(!lacks_group, Sm::IncompatibleRequiresGroup, format_args!("needs a thread group, and has none"));
    }

    fn module_flags(&self, findings: &Findings) {
        use Stage::*;
        let shader = self.shader;
        let mut needs = Needs { flags: findings.needs.iter().map(|needs| needs.flags).collect(), ..Needs::default() };
        let is_mesh = matches!(shader.stage, Mesh | Amplification);
        needs.add(F::MESH_DERIVATIVES, is_mesh && needs.flags.contains(F::USES_DERIVATIVES));
        needs.flags -= F::FUNCTION_ONLY;

        let uavs = shader.resources(ResourceClass::Uav);
        let slots: u64 = uavs.iter().map(|uav| u64::from(uav.count)).sum();
        needs.add(F::UAVS_64, if shader.follows(ValidatorVersion::V1_6) { slots > 8 } else { uavs.len() > 8 });
        let is_unusual = match shader.stage {
            Compute | Pixel => false,
            stage => matches!(stage, Vertex | Hull | Domain | Geometry) || !shader.follows(ValidatorVersion::V1_8),
        };
        needs.add(F::UAVS_AT_EVERY_STAGE, slots > 0 && is_unusual);
        needs.add(F::RAW_AND_STRUCTURED_BUFFERS, shader.all_resources().any(Resource::is_raw_or_structured));
        // Microsoft's validator compares neither of these two with the code.
        let tolerated = F::RASTERIZER_ORDERED_VIEWS
            | if shader.follows(ValidatorVersion::V1_5) && !shader.follows(ValidatorVersion::V1_8) {
                shader.flags & F::RAYTRACING_1_1
            } else {
                F::empty()
            };

        let (derived, declared) = (needs.flags - UNCHECKED - tolerated, shader.flags - UNCHECKED - tolerated);
        for (flags, state) in [(derived - declared, "missing"), (declared - derived, "set without cause")] {
            let names = std::fmt::from_fn(|f| bitflags::parser::to_writer(&flags, f));
            self.report.require(flags.is_empty(), Meta::FlagsUsage, format_args!("shader flags are {state}: {names}"));
        }
    }
}

/// The first model that has these flags' features. Validators before 1.8 know only the oldest.
fn model_for(flags: F, knows_all: bool) -> ShaderModel {
    let wide_atomics = F::ATOMIC_INT64_TYPED | F::ATOMIC_INT64_GROUPSHARED | F::ATOMIC_INT64_HEAP;
    let newer = [
        (F::SAMPLE_CMP_GRADIENT_OR_BIAS | F::EXTENDED_COMMAND_INFO, ShaderModel::V6_8),
        (F::ADVANCED_TEXTURE_OPS | F::WRITABLE_MSAA, ShaderModel::V6_7),
        (wide_atomics | F::RESOURCE_HEAP | F::SAMPLER_HEAP, ShaderModel::V6_6),
        (F::RAYTRACING_1_1, ShaderModel::V6_5),
        (F::SHADING_RATE, ShaderModel::V6_4),
    ];
    match newer.into_iter().find(|&(features, _)| knows_all && flags.intersects(features)) {
        Some((_, model)) => model,
        None if flags.contains(F::LOW_PRECISION | F::NATIVE_LOW_PRECISION) => ShaderModel::V6_2,
        None if flags.intersects(F::VIEW_ID | F::BARYCENTRICS) => ShaderModel::V6_1,
        None => ShaderModel::V6_0,
    }
}
