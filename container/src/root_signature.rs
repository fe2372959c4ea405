//! RTS0: a serialised root signature.

use dixel_spec::{
    Coded,
    resource::{Binding, ResourceClass},
    root_signature::*,
};

use crate::{
    PartName,
    bytes::{Append, Reader, Result},
};

const HEADER_SIZE: u32 = 24;
const PARAMETER_SIZE: usize = 12;
const TABLE: u32 = 0;
const CONSTANTS: u32 = 1;
/// The classes of root descriptors, whose parameter types follow `CONSTANTS`.
const DESCRIPTORS: [ResourceClass; 3] = [ResourceClass::Cbv, ResourceClass::Srv, ResourceClass::Uav];
const APPEND: u32 = u32::MAX;
const REDUCTION_SHIFT: u32 = 7;

pub fn write(out: &mut Vec<u8>, signature: &RootSignature) {
    let start = out.len();
    let here = |out: &Vec<u8>| (out.len() - start) as u32;
    let put_flags = |out: &mut Vec<u8>, flags: DescriptorFlags| {
        if signature.version != RootSignatureVersion::V1_0 {
            out.word(flags.bits());
        }
    };
    let (parameters, samplers) = (&signature.parameters, &signature.samplers);
    out.words(&[signature.version.code(), parameters.len() as u32, HEADER_SIZE, samplers.len() as u32, 0]);
    out.word(signature.flags.bits());
    let headers = out.len();
    out.resize(headers + PARAMETER_SIZE * parameters.len(), 0);

    for (index, parameter) in parameters.iter().enumerate() {
        let payload = here(out);
        let ty = match parameter.kind {
            RootParameterKind::Table(ref ranges) => {
                out.words(&[ranges.len() as u32, payload + 8]);
                for range in ranges {
                    let binding = range.binding;
                    out.words(&[range.class.code(), binding.count(), binding.register(), binding.space()]);
                    put_flags(out, range.flags);
                    out.word(range.offset.unwrap_or(APPEND));
                }
                TABLE
            }
            RootParameterKind::Constants(binding, count) => {
                out.words(&[binding.register(), binding.space(), count]);
                CONSTANTS
            }
            RootParameterKind::Descriptor(class, binding, flags) => {
                out.words(&[binding.register(), binding.space()]);
                put_flags(out, flags);
                CONSTANTS + 1 + DESCRIPTORS.iter().take_while(|&&other| other != class).count() as u32
            }
            _ => unreachable!("this crate is released together with the list of parameter kinds"),
        };
        for (field, word) in [ty, parameter.visibility.code(), payload].into_iter().enumerate() {
            out.patch_word(headers + PARAMETER_SIZE * index + 4 * field, word);
        }
    }

    out.patch_word(start + 16, here(out));
    for sampler in samplers {
        out.word(sampler.filter.code() | sampler.reduction.code() << REDUCTION_SHIFT);
        out.words(&sampler.address.map(Coded::code));
        out.words(&[sampler.mip_bias.to_bits(), sampler.max_anisotropy, sampler.comparison.code()]);
        out.words(&[sampler.border.code(), sampler.min_level.to_bits(), sampler.max_level.to_bits()]);
        out.words(&[sampler.binding.register(), sampler.binding.space(), sampler.visibility.code()]);
    }
}

pub fn read_part(part: &[u8]) -> Result<RootSignature> {
    read(Reader::new(Some(PartName::ROOT_SIGNATURE), part))
}

pub(crate) fn read(mut part: Reader) -> Result<RootSignature> {
    let [version, parameter_count, parameters, sampler_count, samplers, flags] = part.words()?;
    let version = part.decode(version, "root signature version")?;
    let mut signature = RootSignature::new(version).with_flags(RootFlags::from_bits_retain(flags));
    let mut headers = part.at(parameters);
    // Tables that shared their ranges could make a small part read as a huge one.
    let mut budget = part.at(0);
    for _ in 0..parameter_count {
        let [ty, visibility, payload] = headers.words()?;
        let kind = read_parameter(part.at(payload), ty, version, &mut budget)?;
        signature = signature.with_parameter(headers.decode(visibility, "visibility")?, kind);
    }
    let mut records = part.at(samplers);
    (0..sampler_count).try_fold(signature, |signature, _| Ok(signature.with_sampler(read_sampler(&mut records)?)))
}

fn read_parameter(
    mut payload: Reader,
    ty: u32,
    version: RootSignatureVersion,
    budget: &mut Reader,
) -> Result<RootParameterKind> {
    let flags = |reader: &mut Reader| match version {
        RootSignatureVersion::V1_0 => Ok(DescriptorFlags::empty()),
        _ => reader.word().map(DescriptorFlags::from_bits_retain),
    };
    if ty == TABLE {
        let [count, offset] = payload.words()?;
        let mut records = payload.at(offset);
        let ranges = (0..count).map(|_| {
            let [class, count, register, space] = records.words()?;
            budget.words::<4>()?;
            let binding = Binding::new(space, register).array(count);
            let mut range = DescriptorRange::new(records.decode(class, "range type")?, binding);
            range.flags = flags(&mut records)?;
            range.offset = Some(records.word()?).filter(|&offset| offset != APPEND);
            Ok(range)
        });
        return ranges.collect::<Result<_>>().map(RootParameterKind::Table);
    }
    let [register, space] = payload.words()?;
    let binding = Binding::new(space, register);
    if ty == CONSTANTS {
        return Ok(RootParameterKind::Constants(binding, payload.word()?));
    }
    let class = DESCRIPTORS.get((ty - CONSTANTS - 1) as usize);
    let &class = class.ok_or_else(|| payload.damaged(format_args!("{ty} is not a known parameter type")))?;
    Ok(RootParameterKind::Descriptor(class, binding, flags(&mut payload)?))
}

fn read_sampler(record: &mut Reader) -> Result<StaticSampler> {
    let [filter, u, v, w, bias, anisotropy, comparison, border, min, max, register, space, visibility] =
        record.words()?;
    let address = |code| record.decode(code, "address mode");
    let mut sampler = StaticSampler::new(Binding::new(space, register));
    sampler.filter = record.decode(filter & ((1 << REDUCTION_SHIFT) - 1), "filter")?;
    sampler.reduction = record.decode(filter >> REDUCTION_SHIFT, "filter reduction")?;
    sampler.address = [address(u)?, address(v)?, address(w)?];
    sampler.max_anisotropy = anisotropy;
    sampler.comparison = record.decode(comparison, "comparison")?;
    sampler.border = record.decode(border, "border colour")?;
    [sampler.mip_bias, sampler.min_level, sampler.max_level] = [bias, min, max].map(f32::from_bits);
    sampler.visibility = record.decode(visibility, "visibility")?;
    Ok(sampler)
}
