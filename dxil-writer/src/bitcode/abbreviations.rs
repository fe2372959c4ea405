//! The abbreviations that DXC defines, with the ids that their order gives them.

use dixel_spec::bitcode::{Block, abbreviation::FIRST_DEFINED, constant, info, inst, symbol};

use super::stream::{Definition, Encoding, Encoding::*, Stream};

pub const SYMBOL_8_BIT: u32 = FIRST_DEFINED;
pub const SYMBOL_CHAR6: u32 = FIRST_DEFINED + 2;

pub const SET_TYPE: u32 = FIRST_DEFINED;
pub const INTEGER: u32 = FIRST_DEFINED + 1;
pub const NULL: u32 = FIRST_DEFINED + 3;

pub const LOAD: u32 = FIRST_DEFINED;
pub const BINARY: u32 = FIRST_DEFINED + 1;
pub const BINARY_WITH_FLAGS: u32 = FIRST_DEFINED + 2;
pub const CAST: u32 = FIRST_DEFINED + 3;
pub const RETURN_VOID: u32 = FIRST_DEFINED + 4;
pub const RETURN_VALUE: u32 = FIRST_DEFINED + 5;
pub const UNREACHABLE: u32 = FIRST_DEFINED + 6;
pub const GEP: u32 = FIRST_DEFINED + 7;

#[inline(never)]
fn define(stream: &mut Stream, operands: &[Encoding]) {
    stream.define(Definition::of(operands));
}

pub fn write_block_info(stream: &mut Stream, type_width: u32) {
    let block = stream.enter(Block::Info, 2);
    let (ty, value) = (Fixed(type_width), Vbr(6));

    stream.rare_record(info::SET_BLOCK, &[Block::Symbols as u32]);
    define(stream, &[Fixed(3), Vbr(8), Array, Fixed(8)]);
    define(stream, &[Literal(symbol::VALUE), Vbr(8), Array, Fixed(7)]);
    define(stream, &[Literal(symbol::VALUE), Vbr(8), Array, Char6]);
    define(stream, &[Literal(symbol::BLOCK), Vbr(8), Array, Char6]);

    stream.rare_record(info::SET_BLOCK, &[Block::Constants as u32]);
    define(stream, &[Literal(constant::SET_TYPE), ty]);
    define(stream, &[Literal(constant::INTEGER), Vbr(8)]);
    define(stream, &[Literal(constant::CAST), Fixed(4), ty, Vbr(8)]);
    define(stream, &[Literal(constant::NULL)]);

    stream.rare_record(info::SET_BLOCK, &[Block::Function as u32]);
    define(stream, &[Literal(inst::LOAD), value, ty, Vbr(4), Fixed(1)]);
    define(stream, &[Literal(inst::BINARY), value, value, Fixed(4)]);
    define(stream, &[Literal(inst::BINARY), value, value, Fixed(4), Fixed(7)]);
    define(stream, &[Literal(inst::CAST), value, ty, Fixed(4)]);
    define(stream, &[Literal(inst::RETURN)]);
    define(stream, &[Literal(inst::RETURN), value]);
    define(stream, &[Literal(inst::UNREACHABLE)]);
    define(stream, &[Literal(inst::GEP), Fixed(1), ty, Array, value]);
    stream.leave(block);
}

pub const NOT_CHAR6: u8 = u8::MAX;

/// Each byte's code in the six-bit alphabet.
pub static CHAR6: [u8; 256] = {
    let alphabet = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
    let (mut codes, mut code) = ([NOT_CHAR6; 256], 0);
    while code < alphabet.len() {
        codes[alphabet[code] as usize] = code as u8;
        code += 1;
    }
    codes
};

pub fn is_char6(text: &str) -> bool {
    text.bytes().fold(0, |all, byte| all | CHAR6[usize::from(byte)]) != NOT_CHAR6
}
