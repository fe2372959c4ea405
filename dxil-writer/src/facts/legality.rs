//! What a stage or model forbids. Only code that survives is judged, so one function can serve several stages.

use dixel_ir::{Contents, Error, InstId, Result, ensure};
use dixel_spec::{
    flags::ShaderFlags,
    node::Launch,
    ops::{DxOp, Lanes, Operand},
    semantic::SemanticKind,
    triple::{ShaderModel, Stage, ValidatorVersion},
};

use super::{barriers, function::FunctionFacts};
use crate::{
    bind::Views,
    low::{Module, Op, Val},
    program::{Program, Role, Unit},
    signature::Which,
};

/// Starts a message from here with the name of the operation at fault, and points at it.
#[cold]
pub fn blame(ir: &Contents, error: Error, origin: InstId) -> Error {
    ir.locate(error.reworded(|rest| format!("`{}` {rest}", ir.insts[origin.index()].op.name())), origin)
}

#[inline]
pub fn check_memory(unit: &Unit, flags: ShaderFlags) -> Result<()> {
    let is_allowed = !flags.contains(ShaderFlags::REQUIRES_GROUP) || unit.has_group();
    ensure!(
        is_allowed,
        Stage,
        "reaches groupshared memory, which {} lacks",
        match unit.stage() {
            Stage::Node => "a node with a thread launch".to_owned(),
            stage => format!("a {stage} shader"),
        }
    );
    Ok(())
}

pub fn check_call(program: &Program, unit: &Unit, module: &Module, views: &Views, call: Val, op: DxOp) -> Result<()> {
    let (info, stage, model) = (op.info(), unit.stage(), program.target.shader_model());
    let needs = |what: &str, first: ShaderModel| {
        ensure!(model >= first, Target, "{what}needs shader model {first}, not {model} (DXIL's {})", op.name());
        ensure!(
            program.target.has_model(first),
            Target,
            "{what}needs shader model {first}, which {model} has only with a triple that says dxilv1.9"
        );
        Ok(())
    };
    let allowed = barriers::stages(module, call, op);
    ensure!(
        allowed.contains(stage),
        Stage,
        "is not available in {}; from shader model {}, these stages have it: {}",
        if stage == Stage::Library { "an exported function".to_owned() } else { format!("a {stage} shader") },
        info.first_model,
        allowed
            .iter()
            .filter(|&stage| stage != Stage::Library)
            .map(|stage| stage.to_string())
            .collect::<Vec<_>>()
            .join(", "),
    );
    needs(if op == DxOp::CreateHandleFromHeap { "uses a descriptor heap, which " } else { "" }, info.first_model)?;
    if barriers::reorders(module, call, op) {
        needs("with the reorder scope ", ShaderModel::V6_9)?;
    }
    if info.first_model >= ShaderModel::V6_8 {
        check_objects(module, call)?;
    }
    if let Some(node) = &unit.node {
        check_launch(node.launch, module, call, op)?;
    }

    if let Some([width, height, depth]) =
        unit.pipeline().and_then(|it| it.threads()).filter(|_| info.lanes == Lanes::Gradient)
    {
        needs("takes derivatives, which outside a pixel shader ", ShaderModel::V6_6)?;
        let validator = program.target.validator_version();
        ensure!(
            program.target.follows(ValidatorVersion::V1_8),
            Target,
            "takes derivatives, which outside a pixel shader needs validator version 1.8, not {validator}"
        );
        let has_quads = if (height, depth) == (1, 1) { width % 4 == 0 } else { width % 2 == 0 && height % 2 == 0 };
        ensure!(
            has_quads,
            Stage,
            "takes derivatives, but {width} by {height} by {depth} threads do not divide into quads"
        );
    }
    for &offset in module.arguments(call, Operand::Offset) {
        match module.as_signed(offset) {
            Some(known) => ensure!((-8..8).contains(&known), Dxil, "has an offset of {known}, outside -8 to 7"),
            None if module[offset].op == Op::Undef => {}
            None => needs("has a computed offset, which ", ShaderModel::V6_7)?,
        }
    }
    let handle = |value: Val| views.get(value).map(|view| view.ty);
    match op {
        DxOp::Sample | DxOp::SampleBias | DxOp::SampleLevel | DxOp::SampleGrad
            if handle(module.argument(call, Operand::Resource))
                .is_some_and(|texture| !texture.texel().scalar.is_float()) =>
        {
            needs("of an integer texture ", ShaderModel::V6_7)?;
        }
        DxOp::CalculateLOD
            if handle(module.argument(call, Operand::Sampler)).is_some_and(|sampler| sampler.comparison) =>
        {
            needs("with a comparison sampler ", ShaderModel::V6_8)?;
        }
        DxOp::CreateHandle | DxOp::CreateHandleForLib | DxOp::AnnotateHandle => {
            let Some(ty) = handle(call) else { return Ok(()) };
            ensure!(
                !ty.ordered || matches!(stage, Stage::Pixel | Stage::Library),
                Stage,
                "uses a rasterizer-ordered view outside a pixel shader"
            );
            if ty.reorder_coherent {
                needs("uses a reorder-coherent resource, which ", ShaderModel::V6_9)?;
            }
            if ty.writable && ty.kind.is_multisampled() {
                needs("uses a writable multisampled texture, which ", ShaderModel::V6_7)?;
            }
        }
        DxOp::OutputControlPointID => {
            ensure!(unit.role != Role::PatchConstants, Stage, "is not available in a patch-constant function")
        }
        DxOp::LoadOutputControlPoint => ensure!(
            !program.is_library(),
            Stage,
            "of an output is refused by the validator in a library; compile the hull shader alone"
        ),
        DxOp::Coverage => {
            let has_inner = module
                .functions
                .iter()
                .any(|it| module.symbols[it.name] == *"dx.op.innerCoverage.i32" && module.is_live(it.value));
            ensure!(!has_inner || program.is_library(), Stage, "cannot be used together with `inner_coverage`");
        }
        DxOp::InnerCoverage => {
            let writes_coverage =
                unit.signatures[Which::Outputs].iter().any(|element| element.kind == SemanticKind::Coverage);
            ensure!(!writes_coverage, Stage, "cannot be used together with SV_Coverage");
        }
        _ => {}
    }
    Ok(())
}

/// The validator must be able to trace a node's handle back to its annotation.
#[cold]
fn check_objects(module: &Module, call: Val) -> Result<()> {
    for &handle in module.arguments(call, Operand::Node) {
        ensure!(
            matches!(module[handle].op, Op::Call(_)),
            Dxil,
            "needs an input, output or records that are the same on every path"
        );
    }
    let is_unset = module.arguments(call, Operand::HitObject).iter().any(|&hit| module[hit].op == Op::Undef);
    ensure!(!is_unset, Dxil, "uses a hit object that has been given no value");
    Ok(())
}

fn check_launch(launch: Launch, module: &Module, call: Val, op: DxOp) -> Result<()> {
    let needs_grid = matches!(op, DxOp::ThreadId | DxOp::GroupId);
    let needs_group = matches!(op, DxOp::ThreadIdInGroup | DxOp::FlattenedThreadIdInGroup)
        || op.info().lanes == Lanes::Gradient
        || barriers::needs_group(module, call, op);
    let is_allowed = match launch {
        Launch::Thread => !needs_grid && !needs_group,
        Launch::Coalescing => !needs_grid,
        _ => true,
    };
    ensure!(is_allowed, Stage, "is not available in a node with a {launch} launch");
    Ok(())
}

pub fn check_payloads(function: &FunctionFacts) -> Result<()> {
    let FunctionFacts { name, stage, payload_bytes, .. } = *function;
    let is_mesh = matches!(stage, Stage::Mesh | Stage::Amplification);
    ensure!(
        !is_mesh || payload_bytes <= 16384,
        Limit,
        "the payload of `{name}` has {payload_bytes} bytes, but may have only 16384"
    );
    Ok(())
}
