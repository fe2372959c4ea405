//! Bindings and root signatures as terms.

use dixel_spec::{
    resource::Binding,
    root_signature::{
        DescriptorFlags, DescriptorRange, RootFlags, RootParameter, RootParameterKind, RootSignature, StaticSampler,
        Visibility,
    },
};

use super::{list, term::Term};
use crate::{Literal, Result, Scalar};

pub fn write_float(value: f32) -> Literal {
    Literal::from_bits(Scalar::F32, value.to_bits().into())
}

/// The fields of a binding, for the term that holds it.
pub fn write_binding(binding: Binding) -> String {
    let count = match binding.count() {
        1 => String::new(),
        Binding::UNBOUNDED => ", unbounded".to_owned(),
        count => format!(", count: {count}"),
    };
    match binding.space() {
        _ if binding.array(1) == Binding::AUTOMATIC => format!("automatic{count}"),
        space if binding.is_automatic() => format!("space: {space}, automatic{count}"),
        space => format!("space: {space}, register: {}{count}", binding.register()),
    }
}

pub fn read_binding(term: &mut Term) -> Result<Binding> {
    let space = term.optional("space", Term::number)?;
    let first = if term.switch("automatic") {
        space.map_or(Binding::AUTOMATIC, Binding::automatic)
    } else {
        Binding::new(space.unwrap_or(0), term.field("register", Term::number)?)
    };
    let count = if term.switch("unbounded") { Some(Binding::UNBOUNDED) } else { term.optional("count", Term::number)? };
    Ok(first.array(count.unwrap_or(1)))
}

pub fn read_flags(term: &mut Term) -> Result<u32> {
    Ok(term.optional("flags", Term::number)?.unwrap_or(0))
}

fn read_visibility(term: &mut Term) -> Result<Visibility> {
    Ok(term.optional("visibility", Term::named)?.unwrap_or(Visibility::All))
}

pub fn write(signature: &RootSignature) -> String {
    let RootSignature { version, flags, parameters, samplers, .. } = signature;
    let (parameters, samplers) =
        (list(parameters.iter().map(write_parameter)), list(samplers.iter().map(write_sampler)));
    format!(
        "root_signature(version: {version}, flags: {:#x}, parameters: {parameters}, samplers: {samplers})",
        flags.bits()
    )
}

pub fn read(term: &mut Term) -> Result<RootSignature> {
    if term.head.text != "root_signature" {
        return Err(term.head.unexpected("`root_signature`"));
    }
    let flags = RootFlags::from_bits_retain(read_flags(term)?);
    let signature = RootSignature::new(term.field("version", Term::named)?).with_flags(flags);
    let parameters = term.optional("parameters", |all| all.list(read_parameter))?.into_iter().flatten();
    let samplers = term.optional("samplers", |all| all.list(read_sampler))?.into_iter().flatten();
    let signature =
        parameters.fold(signature, |signature, (visibility, kind)| signature.with_parameter(visibility, kind));
    Ok(samplers.fold(signature, RootSignature::with_sampler))
}

fn write_parameter(RootParameter { visibility, kind, .. }: &RootParameter) -> String {
    let write_range = |range: &DescriptorRange| {
        let offset = range.offset.map_or(String::new(), |offset| format!(", offset: {offset}"));
        format!("{}({}, flags: {:#x}{offset})", range.class, write_binding(range.binding), range.flags.bits())
    };
    let start = match *kind {
        RootParameterKind::Table(ref ranges) => format!("table(ranges: {}", list(ranges.iter().map(write_range))),
        RootParameterKind::Constants(binding, values) => {
            format!("constants({}, values: {values}", write_binding(binding))
        }
        RootParameterKind::Descriptor(class, binding, flags) => {
            format!("{class}({}, flags: {:#x}", write_binding(binding), flags.bits())
        }
        _ => unreachable!("this crate is released together with the list of root parameters"),
    };
    format!("\n    {start}, visibility: {visibility})")
}

fn read_parameter(term: &mut Term) -> Result<(Visibility, RootParameterKind)> {
    let read_range = |term: &mut Term| {
        let mut range = DescriptorRange::new(term.named()?, read_binding(term)?);
        range.offset = term.optional("offset", Term::number)?;
        Ok(range.with_flags(DescriptorFlags::from_bits_retain(read_flags(term)?)))
    };
    let kind = match term.head.text {
        "table" => RootParameterKind::Table(term.field("ranges", |ranges| ranges.list(read_range))?),
        "constants" => RootParameterKind::Constants(read_binding(term)?, term.field("values", Term::number)?),
        _ => {
            let flags = DescriptorFlags::from_bits_retain(read_flags(term)?);
            RootParameterKind::Descriptor(term.named()?, read_binding(term)?, flags)
        }
    };
    Ok((read_visibility(term)?, kind))
}

fn write_sampler(sampler: &StaticSampler) -> String {
    let StaticSampler { visibility, filter, reduction, max_anisotropy, comparison, border, .. } = sampler;
    let [bias, min_level, max_level] = [sampler.mip_bias, sampler.min_level, sampler.max_level].map(write_float);
    format!(
        "\n    sampler({}, visibility: {visibility}, filter: {filter}, reduction: {reduction}, address: {}, \
         mip_bias: {bias}, max_anisotropy: {max_anisotropy}, comparison: {comparison}, border: {border}, \
         min_level: {min_level}, max_level: {max_level})",
        write_binding(sampler.binding),
        list(sampler.address),
    )
}

fn read_sampler(term: &mut Term) -> Result<StaticSampler> {
    if term.head.text != "sampler" {
        return Err(term.head.unexpected("`sampler`"));
    }
    let mut sampler = StaticSampler::new(read_binding(term)?);
    sampler.visibility = read_visibility(term)?;
    sampler.filter = term.optional("filter", Term::named)?.unwrap_or(sampler.filter);
    sampler.reduction = term.optional("reduction", Term::named)?.unwrap_or(sampler.reduction);
    sampler.address = term.optional("address", |modes| modes.triple(Term::named))?.unwrap_or(sampler.address);
    sampler.mip_bias = term.optional("mip_bias", Term::float)?.unwrap_or(sampler.mip_bias);
    sampler.max_anisotropy = term.optional("max_anisotropy", Term::number)?.unwrap_or(sampler.max_anisotropy);
    sampler.comparison = term.optional("comparison", Term::named)?.unwrap_or(sampler.comparison);
    sampler.border = term.optional("border", Term::named)?.unwrap_or(sampler.border);
    sampler.min_level = term.optional("min_level", Term::float)?.unwrap_or(sampler.min_level);
    sampler.max_level = term.optional("max_level", Term::float)?.unwrap_or(sampler.max_level);
    Ok(sampler)
}
