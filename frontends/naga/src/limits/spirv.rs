//! SPIR-V's instructions, counted by their first words.

use dixel_ir::{Result, ensure};
use rustc_hash::FxHashMap;

use super::counts::{self, WRITTEN_OUT};

const MAGIC: u32 = 0x0723_0203;
const HEADER_WORDS: usize = 5;
/// naga recurses once for each block of a function at most.
const BLOCKS: usize = 1 << 15;

const TYPE_ARRAY: u32 = 28;
const TYPE_STRUCT: u32 = 30;
const CONSTANT_COMPOSITE: u32 = 44;
const SPEC_CONSTANT_COMPOSITE: u32 = 51;
const FUNCTION: u32 = 54;
const VARIABLE: u32 = 59;
const LABEL: u32 = 248;

/// A fault in the words is left for naga to report.
pub fn check(bytes: &[u8]) -> Result<()> {
    counts::check_size(bytes.len())?;
    let words: Vec<_> = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
    let mut rest = words.get(HEADER_WORDS..).filter(|_| words[0] == MAGIC).unwrap_or_default();
    let (mut functions, mut globals, mut blocks, mut sizes) = (0, 0, 0, FxHashMap::default());
    while let Some(&first) = rest.first()
        && let Some([_, operands @ ..]) = rest.split_off(..first as usize >> 16)
    {
        match (first & 0xffff, operands) {
            (TYPE_ARRAY | TYPE_STRUCT, [id, parts @ ..])
            | (CONSTANT_COMPOSITE | SPEC_CONSTANT_COMPOSITE, [_, id, parts @ ..]) => {
                let size = 1 + parts.iter().filter_map(|part| sizes.get(part)).sum::<u64>();
                ensure!(
                    size <= WRITTEN_OUT,
                    Limit,
                    "written out, %{id} holds more than {WRITTEN_OUT} structs and arrays"
                );
                sizes.insert(id, size);
            }
            (FUNCTION, _) => (functions, blocks) = (functions + 1, 0),
            (VARIABLE, _) => globals += usize::from(functions == 0),
            (LABEL, _) => {
                blocks += 1;
                ensure!(blocks <= BLOCKS, Limit, "a function has at most {BLOCKS} blocks");
            }
            _ => {}
        }
    }
    counts::check_declarations(functions, globals)
}
