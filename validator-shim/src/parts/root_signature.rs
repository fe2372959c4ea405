//! RTS0: well formed in itself, and providing every register of its shader.

use std::fmt::Display;

use dixel_spec::{
    Coded,
    resource::{Binding, ResourceClass, ResourceKind},
    root_signature::{
        DescriptorFlags, DescriptorRange, Provided, RootFlags, RootParameterKind, RootSignature, StaticSampler,
        Visibility, stage_access,
    },
};

use crate::{report::Report, rule::Container::RootSignatureIncompatible, shader::Shader};

const FIRST_RESERVED_SPACE: u32 = 0xffff_fff0;
const DATA: DescriptorFlags =
    DescriptorFlags::DATA_VOLATILE.union(DescriptorFlags::DATA_STATIC).union(DescriptorFlags::DATA_STATIC_WHILE_SET);

fn require(report: &Report, holds: bool, cause: impl Display) {
    report.require(holds, RootSignatureIncompatible, format_args!("the root signature {cause}"));
}

pub fn check_alone(part: &[u8], report: &Report) -> Option<RootSignature> {
    let signature = dixel_container::root_signature::read_part(part);
    let signature = signature.map_err(|error| report.add(RootSignatureIncompatible, error)).ok()?;
    require(report, RootFlags::all().contains(signature.flags), "has an unknown flag");
    for (index, parameter) in signature.parameters.iter().enumerate() {
        let fault = match parameter.kind {
            RootParameterKind::Table(ref ranges) => table_fault(ranges),
            RootParameterKind::Descriptor(_, _, flags) if !DATA.contains(flags) || flags.bits().count_ones() > 1 => {
                Some("flags that do not go together")
            }
            _ => None,
        };
        require(report, fault.is_none(), format_args!("has {}, in parameter {index}", fault.unwrap_or_default()));
    }
    require(report, signature.samplers.iter().all(is_in_range), "has a static sampler with a number out of range");

    let provided = signature.provided();
    require(report, provided.iter().all(|run| run.binding.space() < FIRST_RESERVED_SPACE), "uses a reserved space");
    let overlap = Visibility::ALL.iter().find_map(|&visibility| {
        let seen = visible(&provided, visibility);
        let pair =
            seen.windows(2).find(|pair| pair[0].class == pair[1].class && pair[0].binding.overlaps(pair[1].binding))?;
        Some(pair[1])
    });
    if let Some(run) = overlap {
        require(report, false, format_args!("provides {} twice", run.binding.display(run.class)));
    }
    Some(signature)
}

pub fn check(part: &[u8], shader: &Shader, report: &Report) {
    let Some(signature) = check_alone(part, report) else { return };
    let (visibility, denial) = stage_access(shader.stage);
    let provided = visible(&signature.provided(), visibility);
    for resource in shader.all_resources() {
        require(report, !signature.flags.intersects(denial), format_args!("denies this stage {resource}"));
        let last = if resource.is_unbounded() { resource.register } else { resource.last_register() };
        let after = provided.partition_point(|run| start(run) <= (resource.class, resource.space, resource.register));
        let covers = |run: &&Provided| {
            (run.class, run.binding.space()) == (resource.class, resource.space) && run.binding.last_register() >= last
        };
        let Some(run) = provided[..after].last().filter(covers) else {
            require(report, false, format_args!("does not provide {resource}"));
            continue;
        };
        let has_address = resource.is_raw_or_structured() && !resource.has_counter
            || matches!(resource.kind, ResourceKind::ConstantBuffer | ResourceKind::AccelerationStructure);
        require(report, !run.by_address || has_address, format_args!("gives only an address for {resource}"));
    }
}

fn start(run: &Provided) -> (ResourceClass, u32, u32) {
    (run.class, run.binding.space(), run.binding.register())
}

/// What one stage sees, sorted.
fn visible(provided: &[Provided], visibility: Visibility) -> Vec<Provided> {
    let mut seen = provided.to_vec();
    seen.retain(|run| run.visibility == visibility || run.visibility == Visibility::All);
    seen.sort_by_key(start);
    seen
}

fn table_fault(ranges: &[DescriptorRange]) -> Option<&'static str> {
    const SLOTS: u64 = 1 << 32;
    let is_sampler = |range: &DescriptorRange| range.class == ResourceClass::Sampler;
    let mut next_slot = 0;
    for range in ranges {
        let (slot, count) = (range.offset.map_or(next_slot, u64::from), range.binding.count());
        let (is_unbounded, data) = (count == Binding::UNBOUNDED, range.flags & DATA);
        next_slot = if is_unbounded { SLOTS } else { slot + u64::from(count) };
        if is_sampler(range) != is_sampler(&ranges[0]) {
            return Some("a table that mixes samplers with other resources");
        } else if count == 0 || slot >= SLOTS || next_slot > SLOTS {
            return Some("a range that is empty, or has no place in its table");
        } else if !is_unbounded && range.binding.register().checked_add(count - 1).is_none() {
            return Some("a range that runs past the last register");
        } else if !DescriptorFlags::all().contains(range.flags)
            || data.bits().count_ones() > u32::from(!is_sampler(range))
            || range.flags.contains(DescriptorFlags::DATA_STATIC | DescriptorFlags::DESCRIPTORS_VOLATILE)
        {
            return Some("flags that do not go together");
        }
    }
    ranges.is_empty().then_some("a table without a range")
}

fn is_in_range(sampler: &StaticSampler) -> bool {
    (-16.0..=15.99).contains(&sampler.mip_bias)
        && sampler.max_anisotropy <= 16
        && !sampler.min_level.is_nan()
        && !sampler.max_level.is_nan()
}
