//! Whether a root signature provides the registers that a shader uses.

use dixel_container::psv;
use dixel_ir::{Result, ensure};
use dixel_spec::{
    flags::ShaderFlags,
    root_signature::{RootFlags, RootSignature, Visibility, stage_access},
};

use crate::{bind::UsedResource, program::Program};

pub fn check(
    program: &Program,
    signature: &RootSignature,
    resources: &[UsedResource],
    flags: ShaderFlags,
) -> Result<()> {
    let stage = program.target.stage();
    let ((visibility, denial), provided) = (stage_access(stage), signature.provided());
    ensure!(
        !signature.flags.contains(RootFlags::LOCAL),
        RootSignature,
        "a local root signature belongs in a library, as a subobject"
    );
    for (needs, allows, heap) in [
        (ShaderFlags::RESOURCE_HEAP, RootFlags::RESOURCE_HEAP, "resource"),
        (ShaderFlags::SAMPLER_HEAP, RootFlags::SAMPLER_HEAP, "sampler"),
    ] {
        ensure!(
            !flags.contains(needs) || signature.flags.contains(allows),
            RootSignature,
            "the root signature does not allow indexing the {heap} heap"
        );
    }
    for resource in resources {
        let psv::Resource { class, binding, kind, has_counter, .. } = resource.record;
        let covering = provided.iter().find(|range| {
            (range.visibility == Visibility::All || range.visibility == visibility)
                && (range.class, range.binding.space()) == (class, binding.space())
                && range.binding.register() <= binding.register()
                && binding.last_register() <= range.binding.last_register()
        });
        let needs_descriptor = kind.is_typed() || has_counter;
        let problem = match covering {
            None => format!("is not in the root signature for a {stage} shader"),
            Some(_) if signature.flags.intersects(denial) => {
                format!("is used, but the root signature denies {stage} shaders access")
            }
            Some(range) if range.by_address && needs_descriptor => {
                "needs a descriptor table, but the root signature has a root descriptor".into()
            }
            Some(_) => continue,
        };
        return Err(resource.blame(program, problem));
    }
    Ok(())
}
