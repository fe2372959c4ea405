//! The container's parts, and the bitcode's blocks and records.

use dixel_container::Container;
use dixel_spec::bitcode::{Block, module, types};
use dixel_validator_shim::bitstream::{Cursor, Item};

use crate::encoding::Encoding;

fn block_name(id: u32) -> &'static str {
    const NAMES: [(Block, &str); 9] = [
        (Block::Module, "module"),
        (Block::AttributeLists, "attribute lists"),
        (Block::AttributeGroups, "attribute groups"),
        (Block::Constants, "constants"),
        (Block::Function, "function"),
        (Block::Symbols, "symbols"),
        (Block::Metadata, "metadata"),
        (Block::Attachments, "attachments"),
        (Block::Types, "types"),
    ];
    NAMES.iter().find(|&&(block, _)| block as u32 == id).map_or("unknown", |&(_, name)| name)
}

pub fn note(encoding: &mut Encoding, container: &Container, bitcode: &[u8]) {
    encoding.note_all("parts", "", container.parts().iter().map(|(name, _)| name));

    let (mut cursor, mut operands, mut open) = (Cursor::new(bitcode).unwrap(), Vec::new(), Vec::new());
    loop {
        match cursor.next(&mut operands).unwrap() {
            Item::Block(id) => {
                if let Some(&outer) = open.last() {
                    encoding.uses("blocks", format_args!("{} in {}", block_name(id), block_name(outer)));
                }
                open.push(id);
            }
            Item::End if open.len() == 1 => return,
            Item::End => _ = open.pop(),
            Item::Record(code) => note_record(encoding, open[open.len() - 1], code, &operands),
        }
    }
}

fn note_record(encoding: &mut Encoding, block: u32, code: u32, operands: &[u64]) {
    encoding.uses("records", format_args!("{} {code}", block_name(block)));
    if block == Block::Module as u32 && matches!(code, module::VERSION | module::GLOBAL | module::FUNCTION) {
        encoding.note(format_args!("fields of the module's record {code}"), "", operands.len());
    }
    // Some readers look for these in every module, whether or not anything refers to them.
    if block == Block::Types as u32 {
        let standing = [(types::VOID, "void"), (types::METADATA, "metadata")];
        encoding.note_all("standing types", "", standing.iter().filter(|it| it.0 == code).map(|it| it.1));
    }
}
