//! Subobjects as terms.

use dixel_spec::subobject::Subobject;

use super::{
    list, quoted,
    root_signature::{self, read_flags},
    term::Term,
};
use crate::Result;

pub fn write(subobject: &Subobject) -> String {
    match subobject {
        Subobject::StateObjectConfig { flags } => format!("state_object_config(flags: {flags:#x})"),
        Subobject::GlobalRootSignature(signature) => format!("global({})", root_signature::write(signature)),
        Subobject::LocalRootSignature(signature) => format!("local({})", root_signature::write(signature)),
        Subobject::Association { subobject, exports } => {
            let exports = list(exports.iter().map(|export| quoted(export)));
            format!("association(subobject: {}, exports: {exports})", quoted(subobject))
        }
        Subobject::ShaderConfig { max_payload_bytes, max_attribute_bytes } => {
            format!("shader_config(max_payload_bytes: {max_payload_bytes}, max_attribute_bytes: {max_attribute_bytes})")
        }
        Subobject::PipelineConfig { max_recursion, flags } => {
            let flags = flags.map_or(String::new(), |flags| format!(", flags: {flags:#x}"));
            format!("pipeline_config(max_recursion: {max_recursion}{flags})")
        }
        Subobject::HitGroup { kind, any_hit, closest_hit, intersection } => {
            let [any_hit, closest_hit, intersection] = [any_hit, closest_hit, intersection].map(|name| quoted(name));
            format!(
                "hit_group(kind: {kind}, any_hit: {any_hit}, closest_hit: {closest_hit}, intersection: {intersection})"
            )
        }
        _ => unreachable!("this crate is released together with the list of subobjects"),
    }
}

pub fn read(term: &mut Term) -> Result<Subobject> {
    Ok(match term.head.text {
        "state_object_config" => Subobject::StateObjectConfig { flags: read_flags(term)? },
        "global" => Subobject::GlobalRootSignature(term.next("a root signature")?.read(root_signature::read)?),
        "local" => Subobject::LocalRootSignature(term.next("a root signature")?.read(root_signature::read)?),
        "association" => Subobject::Association {
            subobject: term.field("subobject", Term::text)?,
            exports: term.field("exports", |exports| exports.list(Term::text))?,
        },
        "shader_config" => Subobject::ShaderConfig {
            max_payload_bytes: term.field("max_payload_bytes", Term::number)?,
            max_attribute_bytes: term.field("max_attribute_bytes", Term::number)?,
        },
        "pipeline_config" => Subobject::PipelineConfig {
            max_recursion: term.field("max_recursion", Term::number)?,
            flags: term.optional("flags", Term::number)?,
        },
        "hit_group" => Subobject::HitGroup {
            kind: term.field("kind", Term::named)?,
            any_hit: term.optional("any_hit", Term::text)?.unwrap_or_default(),
            closest_hit: term.optional("closest_hit", Term::text)?.unwrap_or_default(),
            intersection: term.optional("intersection", Term::text)?.unwrap_or_default(),
        },
        _ => return Err(term.head.unexpected("a subobject")),
    })
}
