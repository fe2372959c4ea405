//! A root signature that covers what some shaders use.

use dixel_ir::ensure;
use dixel_spec::{
    Coded,
    flags::ShaderFlags,
    resource::{Binding, ResourceClass},
};

use super::{DescriptorRange, RootFlags, RootParameterKind, RootSignature, RootSignatureVersion, Visibility};
use crate::{Compiler, Result, Stage, Target, ir::Module, reflection::Reflection};

/// As [`of_shaders`], for one entry point of a module. It is compiled, since that settles which resources are used
/// and the registers that were left open. The module must have no root signature that fails to cover them.
pub fn of_module(module: &Module, entry_point: Option<&str>, target: Target) -> Result<RootSignature> {
    of_shaders([&crate::reflect(&Compiler::new().compile(module, entry_point, target)?)?])
}

/// A root signature of version 1.1 for the shaders of one pipeline. Every stage sees all of it.
///
/// Its parameters are descriptor tables, of which empty ones are left out:
///
/// 1. the SRVs, UAVs and constant buffers, in that order and then by space and register;
/// 2. the samplers;
/// 3. a table for each unbounded array.
///
/// The flags allow an input layout if a vertex shader has one, and the heaps that are indexed.
pub fn of_shaders<'a>(shaders: impl IntoIterator<Item = &'a Reflection>) -> Result<RootSignature> {
    let (mut ranges, mut flags) = (Vec::new(), RootFlags::empty());
    for shader in shaders {
        flags |= needed_flags(shader);
        for resource in &shader.resources {
            let name = resource.name.as_deref().unwrap_or("a resource");
            ensure!(!resource.binding.is_automatic(), RootSignature, "the library leaves `{name}` without a register");
            ranges.push(DescriptorRange::new(resource.class, resource.binding));
        }
    }
    let (unbounded, bounded): (Vec<_>, Vec<_>) =
        without_overlaps(ranges).into_iter().partition(|range| range.binding.count() == Binding::UNBOUNDED);
    let (samplers, views) = bounded.into_iter().partition(|range| range.class == ResourceClass::Sampler);
    let tables = [views, samplers].into_iter().chain(unbounded.into_iter().map(|range| vec![range]));
    let mut signature = RootSignature::new(RootSignatureVersion::V1_1).with_flags(flags);
    for table in tables.filter(|table| !table.is_empty()) {
        signature = signature.with_parameter(Visibility::All, RootParameterKind::Table(table));
    }
    dixel_ir::check_root_signature(&signature).map(|()| signature)
}

fn needed_flags(shader: &Reflection) -> RootFlags {
    let has_layout = shader.stage == Stage::Vertex && shader.inputs.iter().any(|input| input.system_value == 0);
    let needs = |flag: ShaderFlags| shader.features.bits() & flag.features().bits() != 0;
    let mut flags = RootFlags::empty();
    flags.set(RootFlags::ALLOW_INPUT_ASSEMBLER, has_layout);
    flags.set(RootFlags::RESOURCE_HEAP, needs(ShaderFlags::RESOURCE_HEAP));
    flags.set(RootFlags::SAMPLER_HEAP, needs(ShaderFlags::SAMPLER_HEAP));
    flags
}

/// In order, with those that share a register joined.
fn without_overlaps(mut ranges: Vec<DescriptorRange>) -> Vec<DescriptorRange> {
    ranges.sort_by_key(|range| (range.class.code(), range.binding.space(), range.binding.register()));
    ranges.dedup_by(|next, kept| {
        let overlaps = next.class == kept.class && next.binding.overlaps(kept.binding);
        if overlaps {
            let count = match kept.binding.last_register().max(next.binding.last_register()) {
                u32::MAX => Binding::UNBOUNDED,
                last => last - kept.binding.register() + 1,
            };
            kept.binding = kept.binding.array(count);
        }
        overlaps
    });
    ranges
}
