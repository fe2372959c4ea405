//! Seeded damage to containers, shared with `conformance/` and `fuzz/`.
//!
//! It knows the format and none of the rules: an edit is blind to whether it makes a fault, and to who would find it.

mod records;

use dixel_container::{Assembler, Container, PartName, program::Program};
use dixel_spec::bitcode::Block;
use dixel_validator_shim::bitstream::Item;
use fastrand::Rng;
use records::Entry;

const PROGRAM_HEADER: usize = 24;
const PART_NAMES: [&[u8; 4]; 10] =
    [b"SFI0", b"ISG1", b"OSG1", b"PSG1", b"PSV0", b"RTS0", b"RDAT", b"VERS", b"HASH", b"JUNK"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Area {
    /// The table of parts, and all parts but the bitcode.
    Parts,
    /// Types, attributes, globals, functions' heads and symbols.
    Declarations,
    /// Metadata, and the module's constants.
    Metadata,
    /// All that lies in functions.
    Instructions,
}

impl Area {
    pub const ALL: [Self; 4] = [Self::Parts, Self::Declarations, Self::Metadata, Self::Instructions];

    fn of(entry: &Entry) -> Self {
        let is_in = |block: Block| entry.block == block as u32;
        match () {
            () if is_in(Block::Function) || entry.depth > 2 => Self::Instructions,
            () if is_in(Block::Metadata) || is_in(Block::Constants) => Self::Metadata,
            () => Self::Declarations,
        }
    }
}

type Parts = Vec<(PartName, Vec<u8>)>;

/// A signed copy with one edit, if the container can be taken apart and has such an area.
pub fn damage(container: &[u8], area: Area, rng: &mut Rng) -> Option<Vec<u8>> {
    match area {
        Area::Parts => {
            let mut parts = take_apart(container)?;
            edit_parts(&mut parts, rng)?;
            Some(assemble(&parts))
        }
        _ => rewrite(container, |entries| edit_records(entries, area, rng)),
    }
}

/// A signed copy whose bitcode has been read and written again.
pub fn rewrite(container: &[u8], edit: impl FnOnce(&mut Vec<Entry>) -> Option<()>) -> Option<Vec<u8>> {
    let mut parts = take_apart(container)?;
    let (_, program) = parts.iter_mut().find(|part| part.0 == PartName::PROGRAM)?;
    let mut entries = records::read(Program::read(program).ok()?.bitcode)?;
    edit(&mut entries)?;
    let bitcode = records::write(&entries);
    program.truncate(PROGRAM_HEADER);
    program[4..8].copy_from_slice(&((PROGRAM_HEADER + bitcode.len()) as u32 / 4).to_le_bytes());
    program[20..].copy_from_slice(&(bitcode.len() as u32).to_le_bytes());
    program.extend(bitcode);
    Some(assemble(&parts))
}

fn take_apart(container: &[u8]) -> Option<Parts> {
    Some(Container::read(container).ok()?.parts().iter().map(|&(name, data)| (name, data.to_vec())).collect())
}

fn assemble(parts: &Parts) -> Vec<u8> {
    let mut assembler = Assembler::default();
    parts.iter().for_each(|(name, data)| assembler.part(*name, |out| out.extend(data)));
    assembler.finish()
}

fn edit_parts(parts: &mut Parts, rng: &mut Rng) -> Option<()> {
    let index = rng.choice(0..parts.len())?;
    let (name, data) = &mut parts[index];
    let editable = if *name == PartName::PROGRAM { data.len().min(PROGRAM_HEADER) } else { data.len() };
    match rng.u32(..12) {
        0 => drop(parts.remove(index)),
        1 => parts.push(parts[index].clone()),
        2 => *name = PartName(*rng.choice(PART_NAMES)?),
        3 => data.resize(data.len().checked_add_signed(rng.choice([-16, -4, 4, 16])?)?, 0),
        4..8 => data[rng.choice(0..editable)?] ^= 1 << rng.u32(..8),
        _ => {
            let word = &mut data.as_chunks_mut().0[rng.choice(0..editable / 4)?];
            *word = (another_number(u32::from_le_bytes(*word).into(), rng) as u32).to_le_bytes();
        }
    }
    Some(())
}

fn another_number(number: u64, rng: &mut Rng) -> u64 {
    match rng.u32(..10) {
        0 => 0,
        1 => number ^ 1 << rng.u32(..33),
        2 | 3 => rng.u64(..64),
        4..7 => number.wrapping_add(rng.u64(1..=4)),
        _ => number.saturating_sub(rng.u64(1..=4)),
    }
}

fn edit_records(entries: &mut Vec<Entry>, area: Area, rng: &mut Rng) -> Option<()> {
    let pick = |rng: &mut Rng, suits: &dyn Fn(&Entry) -> bool| {
        let is_wanted =
            |entry: &Entry| matches!(entry.item, Item::Record(_)) && Area::of(entry) == area && suits(entry);
        rng.choice((0..entries.len()).filter(|&index| is_wanted(&entries[index])).collect::<Vec<_>>())
    };
    let index = pick(rng, &|_| true)?;
    let Entry { item, block, .. } = entries[index];
    let neighbour = pick(rng, &|other| other.block == block)?;
    let twin = pick(rng, &|other| (other.item, other.block) == (item, block))?;
    let (length, twin_operands) = (entries[index].operands.len(), entries[twin].operands.clone());
    match rng.u32(..20) {
        0 => drop(entries.remove(index)),
        1 => entries.insert(index, entries[neighbour].clone()),
        2 => entries.swap(index, neighbour),
        3 => entries[index].item = entries[neighbour].item,
        4 => entries[index].operands.resize(length.checked_add_signed(rng.choice([-1, 1])?)?, 0),
        5 | 6 => entries[index].operands = twin_operands,
        7..11 => {
            let operand = rng.choice(0..length.min(twin_operands.len()))?;
            entries[index].operands[operand] = twin_operands[operand];
        }
        _ => {
            let operand = &mut entries[index].operands[rng.choice(0..length)?];
            *operand = another_number(*operand, rng);
        }
    }
    Some(())
}
