//! The abbreviations of the block info, with the ids that their order gives them.

use dixel_spec::bitcode::{Block, CHAR6, abbreviation::FIRST_DEFINED, constant, info, inst, symbol};

use super::stream::{Encoding, Encoding::*, Field, Stream};

pub const SYMBOL_8_BIT: u32 = FIRST_DEFINED;
pub const SYMBOL_CHAR6: u32 = FIRST_DEFINED + 1;

pub const SET_TYPE: u32 = FIRST_DEFINED;
pub const INTEGER: u32 = FIRST_DEFINED + 1;
pub const NULL: u32 = FIRST_DEFINED + 2;

pub const LOAD: u32 = FIRST_DEFINED;
pub const BINARY: u32 = FIRST_DEFINED + 1;
pub const FAST_BINARY: u32 = FIRST_DEFINED + 2;
pub const CAST: u32 = FIRST_DEFINED + 3;
pub const RETURN_VOID: u32 = FIRST_DEFINED + 4;
pub const RETURN_VALUE: u32 = FIRST_DEFINED + 5;
pub const UNREACHABLE: u32 = FIRST_DEFINED + 6;
pub const GEP: u32 = FIRST_DEFINED + 7;
pub const EXTRACT_VALUE: u32 = FIRST_DEFINED + 8;
/// A function's block defines it for itself, since it depends on how many values that has.
pub const CALL: u32 = FIRST_DEFINED + 9;

pub fn write_block_info(stream: &mut Stream, type_width: u32, has_code: bool) {
    let block = stream.enter(Block::Info, 2);
    let ty = Fixed(type_width);

    stream.rare_record(info::SET_BLOCK, &[Block::Symbols as u32]);
    stream.define_rarely(&[Fixed(3), Vbr(8), Array, Fixed(8)]);
    stream.define_rarely(&[Literal(symbol::VALUE), Vbr(8), Array, Char6]);

    stream.rare_record(info::SET_BLOCK, &[Block::Constants as u32]);
    stream.define_rarely(&[Literal(constant::SET_TYPE), ty]);
    stream.define_rarely(&[Literal(constant::INTEGER), Vbr(8)]);
    stream.define_rarely(&[Literal(constant::NULL)]);

    if has_code {
        define_instructions(stream, ty);
    }
    stream.leave(block);
}

fn define_instructions(stream: &mut Stream, ty: Encoding) {
    let value = Vbr(6);
    stream.rare_record(info::SET_BLOCK, &[Block::Function as u32]);
    stream.define_rarely(&[Literal(inst::LOAD), value, ty, Vbr(4), Fixed(1)]);
    stream.define_rarely(&[Literal(inst::BINARY), value, value, Fixed(4)]);
    stream.define_rarely(&[Literal(inst::BINARY), value, value, Fixed(3), Literal(inst::FAST)]);
    stream.define_rarely(&[Literal(inst::CAST), value, ty, Fixed(4)]);
    stream.define_rarely(&[Literal(inst::RETURN)]);
    stream.define_rarely(&[Literal(inst::RETURN), value]);
    stream.define_rarely(&[Literal(inst::UNREACHABLE)]);
    stream.define_rarely(&[Literal(inst::GEP), Fixed(1), ty, Array, value]);
    stream.define_rarely(&[Literal(inst::EXTRACT_VALUE), Vbr(4), Vbr(3)]);
}

/// A record that ends with a name. It starts with `char6` if that alphabet spells the name, and else with `bytes`.
#[inline(never)]
pub fn write_name(stream: &mut Stream, name: &str, char6: Field, bytes: Field) {
    let code = |byte: u8| CHAR6[usize::from(byte)];
    stream.locally(|stream| {
        if !stream.characters(char6, name.as_bytes(), code) {
            stream.bytes(bytes, name.as_bytes());
        }
    });
}
