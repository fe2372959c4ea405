//! The rules that Direct3D has for a root signature in itself.

use dixel_spec::{
    resource::{Binding, ResourceClass},
    root_signature::{
        DescriptorFlags, DescriptorRange, RootFlags, RootParameterKind, RootSignature, RootSignatureVersion, Visibility,
    },
};

use crate::{Code, Result, ensure};

const FIRST_RESERVED_SPACE: u32 = 0xffff_fff0;
/// Bounds the check for overlaps, and lies well above Direct3D's 2032 static samplers.
const MAX_RANGES: usize = 8192;
const DATA: DescriptorFlags =
    DescriptorFlags::DATA_VOLATILE.union(DescriptorFlags::DATA_STATIC_WHILE_SET).union(DescriptorFlags::DATA_STATIC);

pub fn check(signature: &RootSignature) -> Result<()> {
    whole(signature).map_err(|error| error.or_code(Code::RootSignature))
}

fn whole(signature: &RootSignature) -> Result<()> {
    ensure!(RootFlags::all().contains(signature.flags), "the root signature has unknown flags");
    for parameter in &signature.parameters {
        match parameter.kind {
            RootParameterKind::Table(ref ranges) => table(ranges, signature.version)?,
            RootParameterKind::Constants(binding, _) => {
                ensure!(binding.count() == 1, "root constants take one register")
            }
            RootParameterKind::Descriptor(class, binding, flags) => {
                let fits = class != ResourceClass::Sampler && binding.count() == 1 && DATA.contains(flags);
                ensure!(
                    fits,
                    "the root descriptor at {} must be one buffer with data flags only",
                    binding.display(class)
                );
                descriptor_flags(class, binding, flags, signature.version)?;
            }
            _ => {}
        }
    }
    for sampler in &signature.samplers {
        let fits = sampler.binding.count() == 1
            && sampler.max_anisotropy <= 16
            && (-16.0..=15.99).contains(&sampler.mip_bias)
            && !(sampler.min_level.is_nan() || sampler.max_level.is_nan());
        let place = sampler.binding.display(ResourceClass::Sampler);
        ensure!(
            fits,
            "the static sampler at {place} needs one register, anisotropy up to 16, a bias from -16 to 15.99 \
             and numbers as levels"
        );
    }
    let provided = signature.provided();
    ensure!(provided.len() <= MAX_RANGES, "a root signature has at most {MAX_RANGES} ranges and samplers");
    for (index, range) in provided.iter().enumerate() {
        let place = range.binding.display(range.class);
        ensure!(!range.binding.is_automatic(), "a root signature states every register");
        super::binding(&place, range.binding)?;
        ensure!(range.binding.space() < FIRST_RESERVED_SPACE, "{place} is in a space that the system reserves");
        let overlaps = provided[..index].iter().any(|other| {
            let both_seen =
                [other.visibility, range.visibility].contains(&Visibility::All) || other.visibility == range.visibility;
            both_seen && other.class == range.class && other.binding.overlaps(range.binding)
        });
        ensure!(!overlaps, "the root signature provides {place} twice");
    }
    Ok(())
}

fn table(ranges: &[DescriptorRange], version: RootSignatureVersion) -> Result<()> {
    ensure!(!ranges.is_empty(), "a descriptor table needs a range");
    let samplers = ranges.iter().filter(|range| range.class == ResourceClass::Sampler).count();
    ensure!(samplers == 0 || samplers == ranges.len(), "a descriptor table cannot mix samplers with other resources");
    let mut next = Some(0u32);
    for range in ranges {
        descriptor_flags(range.class, range.binding, range.flags, version)?;
        let start = range.offset.or(next);
        let place = range.binding.display(range.class);
        ensure!(start.is_some(), "the range at {place} follows an unbounded one, so it needs an offset");
        next = start.and_then(|start| start.checked_add(range.binding.count()));
        let is_unbounded = range.binding.count() == Binding::UNBOUNDED;
        ensure!(next.is_some() || is_unbounded, "the range at {place} runs past the end of its table");
        next = next.filter(|_| !is_unbounded);
    }
    Ok(())
}

fn descriptor_flags(
    class: ResourceClass,
    binding: Binding,
    flags: DescriptorFlags,
    version: RootSignatureVersion,
) -> Result<()> {
    let place = binding.display(class);
    ensure!(flags.is_empty() || version != RootSignatureVersion::V1_0, "the flags of {place} need root signature 1.1");
    let volatile = flags.contains(DescriptorFlags::DESCRIPTORS_VOLATILE);
    let agree = DescriptorFlags::all().contains(flags)
        && (flags & DATA).bits().count_ones() <= u32::from(class != ResourceClass::Sampler)
        && !(volatile && flags.intersects(DescriptorFlags::DATA_STATIC | DescriptorFlags::STATIC_WITH_BOUNDS_CHECKS));
    ensure!(agree, "the flags of {place} cannot be combined");
    Ok(())
}
