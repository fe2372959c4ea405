//! Instructions: their kinds, flags, alignments and attachments.

use dixel_validator_shim::{
    module::{AttributeGroup, Inst, InstId, Module, Op, ValueId},
    shader::Shader,
};

use crate::{calls, declarations, encoding::Encoding, spelling};

pub fn note(encoding: &mut Encoding, module: &Module, shader: &Shader) {
    for (index, inst) in module.insts.iter().enumerate() {
        note_inst(encoding, module, inst);
        if let Some(call) = calls::Call::of(module, inst) {
            call.note(encoding, shader);
        }
        let start = module.attachments.partition_point(|attachment| attachment.inst < InstId::new(index));
        let own = module.attachments[start..].iter().take_while(|attachment| attachment.inst == InstId::new(index));
        let spelled = own.map(|attachment| match spelling::text(module, attachment.kind) {
            kind if kind.starts_with("dx.") || kind == "llvm.loop" => {
                format!("{kind} {}", spelling::node(module, Some(attachment.node)))
            }
            kind => kind,
        });
        encoding.note_all("attachments", "", spelled);
    }
}

/// The kind of variable that a pointer points into.
fn memory(module: &Module, pointer: ValueId) -> &'static str {
    let root = std::iter::successors(Some(pointer), |&value| module.source_of(value)).last().unwrap();
    match (module.global_behind(pointer), module.inst_of(root).map(|inst| inst.op)) {
        (Some(global), _) => declarations::kind_of_global(&module[global]),
        (_, Some(Op::Alloca { .. })) => "a local",
        _ => "a parameter",
    }
}

fn arithmetic_flags(is_float: bool, is_division: bool, flags: u8) -> Vec<String> {
    let names: &[&str] = if is_division { &["exact"] } else { &["nuw", "nsw"] };
    match flags {
        0 if is_float => vec!["strict".into()],
        31 => vec!["fast".into()],
        _ if is_float => vec![flags.to_string()],
        _ => names.iter().zip(0..).filter(|(_, bit)| flags >> bit & 1 != 0).map(|(name, _)| name.to_string()).collect(),
    }
}

fn note_inst(encoding: &mut Encoding, module: &Module, inst: &Inst) {
    use dixel_spec::bitcode::BinaryOp::*;
    let operands = &module[inst.operands];
    let type_of = |operand: usize| spelling::ty(module, module[operands[operand]].ty);
    match inst.op {
        Op::Binary { op, flags } => {
            let is_float = module.types.scalar(inst.ty).is_float();
            let kind = if is_float { "float" } else { "integer" };
            let flags = arithmetic_flags(is_float, matches!(op, UDiv | Div | LShr | AShr), flags);
            encoding.uses("instructions", format_args!("{op:?} {}", type_of(0)));
            encoding.note_all(format_args!("flags of {kind} arithmetic"), "", flags);
        }
        Op::Compare { predicate, flags } => {
            encoding.uses("instructions", format_args!("compare {predicate}"));
            if module.type_of(operands[0]).is_float() {
                encoding.note_all("flags of float arithmetic", "", arithmetic_flags(true, false, flags));
            }
        }
        Op::Cast(cast) => encoding.uses("instructions", cast.keyword()),
        Op::Gep { in_bounds } => {
            let index =
                if operands[1..].iter().all(|&it| module[it].def.is_constant()) { "constant" } else { "computed" };
            let subject = format!("{index} pointer into {}", memory(module, operands[0]));
            encoding.note_all(subject, "", in_bounds.then_some("inbounds"));
        }
        Op::Alloca { alignment } => {
            let element = spelling::element(module, module[inst.ty].pointee().unwrap());
            encoding.note(format_args!("alignment of a local of {element}"), "", spelling::alignment(alignment));
        }
        Op::Load { alignment, is_volatile } | Op::Store { alignment, is_volatile } => {
            let pointer = operands[usize::from(matches!(inst.op, Op::Store { .. }))];
            let (memory, element) = (memory(module, pointer), module.type_of(pointer).pointee().unwrap());
            let subject = format!("alignment of access to {} in {memory}", spelling::element(module, element));
            encoding.note(subject, "", spelling::alignment(alignment));
            encoding.note_all(format_args!("access to {memory}"), "", is_volatile.then_some("volatile"));
        }
        Op::Atomic { op, ordering } => encoding.note("atomics", "", format_args!("{op} {}", ordering.keyword())),
        Op::CompareExchange { success, failure } => {
            encoding.note("atomics", "", format_args!("cmpxchg {} {}", success.keyword(), failure.keyword()));
        }
        Op::Call { attributes, .. } => {
            let list = usize::from(attributes).checked_sub(1);
            encoding.note_all(
                "attributes of a call",
                "",
                declarations::attributes(module, list, AttributeGroup::FUNCTION),
            );
        }
        _ => {}
    }
}
