//! The small parts that describe the program: DXIL's header, HASH and VERS.

use dixel_spec::triple::{ShaderModel, Stage, Target};

use crate::{
    PartName,
    bytes::{Append, Reader, Result},
};

pub const HEADER_SIZE: u32 = 24;
/// From the second `DXIL` tag to the bitcode.
const BITCODE_OFFSET: u32 = 16;

/// A stage and a model in one word, as the program header and RDAT hold them.
pub(crate) fn version_word(stage: Stage, model: ShaderModel) -> u32 {
    (stage as u32) << 16 | u32::from(model.major()) << 4 | u32::from(model.minor())
}

pub(crate) fn split_version_word(reader: &Reader, word: u32) -> Result<(Stage, ShaderModel)> {
    let (major, minor) = (word as u8 >> 4, word as u8 & 15);
    let model = ShaderModel::new(major, minor);
    let model = model.ok_or_else(|| reader.damaged(format_args!("{major}.{minor} is not a known shader model")))?;
    Ok((reader.decode(word >> 16, "stage")?, model))
}

pub fn write(out: &mut Vec<u8>, target: Target, bitcode: &[u8]) {
    let (dxil, size) = (target.dxil_version(), bitcode.len() as u32);
    out.fields([
        version_word(target.stage(), target.shader_model()),
        (HEADER_SIZE + size) / 4,
        u32::from_le_bytes(PartName::PROGRAM.0),
        u32::from(dxil.major()) << 8 | u32::from(dxil.minor()),
        BITCODE_OFFSET,
        size,
    ]);
    out.extend_from_slice(bitcode);
}

pub struct Program<'a> {
    pub stage: Stage,
    pub model: ShaderModel,
    pub bitcode: &'a [u8],
}

impl<'a> Program<'a> {
    pub fn read(part: &'a [u8]) -> Result<Self> {
        let mut reader = Reader::new(Some(PartName::PROGRAM), part);
        let [version, _, tag, _, offset, size] = reader.words()?;
        if tag.to_le_bytes() != PartName::PROGRAM.0 {
            return Err(reader.damaged("its header lacks the `DXIL` tag"));
        }
        let (stage, model) = split_version_word(&reader, version)?;
        let bitcode = reader.at(offset.saturating_add(HEADER_SIZE - BITCODE_OFFSET)).bytes(size)?;
        Ok(Self { stage, model, bitcode })
    }
}

pub fn write_hash(out: &mut Vec<u8>, hash: [u8; 16]) {
    const OF_BITCODE_ALONE: u32 = 0;
    out.word(OF_BITCODE_ALONE);
    out.extend(hash);
}
