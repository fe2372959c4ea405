//! The module's own records, which declare its globals and functions, and the block of their names.

use dixel_spec::{
    bitcode::{Block, abbreviation::FIRST_DEFINED, module, symbol},
    triple::{MODULE_TRIPLE, Target},
};

use super::{
    Numbered,
    abbreviations::{self, write_name},
    attributes,
    stream::{Encoding::*, Field, Stream},
};
use crate::low::{Function, Global, Text, Val};

const TEXT: u32 = FIRST_DEFINED;
const FUNCTION: u32 = FIRST_DEFINED + 1;
const CODE_WIDTH: u32 = 2;
const LINKAGE_WIDTH: u32 = 2;
const ATTRIBUTES_WIDTH: u32 = 4;

/// Also defines the abbreviations of the module's block, so that they are recorded with it.
pub fn write_triple(stream: &mut Stream, target: Target) {
    stream.define_rarely(&[Fixed(CODE_WIDTH), Array, Fixed(7)]);
    // The convention is zero, as are the ten fields from the alignment to the personality function.
    let mut function = [Literal(0); 16];
    let (ty, convention, is_declaration) = (Vbr(6), Literal(0), Fixed(1));
    let (linkage, attributes) = (Fixed(LINKAGE_WIDTH), Fixed(ATTRIBUTES_WIDTH));
    function[..6].copy_from_slice(&[Literal(module::FUNCTION), ty, convention, is_declaration, linkage, attributes]);
    stream.define_rarely(&function);
    for (code, text) in [(module::TRIPLE, MODULE_TRIPLE), (module::DATA_LAYOUT, target.data_layout())] {
        stream.array(stream.id(TEXT).then(Field::fixed(code, CODE_WIDTH)), text.as_bytes(), 7, u32::from);
    }
}

impl Numbered<'_> {
    fn globals(&self) -> impl Iterator<Item = &Global> {
        self.order.globals.iter().map(|&global| &self.module.globals[self.module[global].position()])
    }

    fn functions(&self) -> impl Iterator<Item = &Function> {
        self.order.functions.iter().map(|&function| self.module.function(function))
    }

    pub(super) fn write_declarations(&self, stream: &mut Stream, lists: &attributes::Lists) {
        const EXPLICIT_TYPE: u32 = 2;
        for global in self.globals() {
            let (ty, space) = self.module.types.pointee(self.module[global.value].ty);
            let traits = (space as u32) << 2 | EXPLICIT_TYPE | u32::from(global.is_constant);
            let (initializer, linkage) = global
                .initializer
                .map_or((0, module::LINKAGE_EXTERNAL), |it| (self.number(it) + 1, module::LINKAGE_INTERNAL));
            let section = 0;
            stream.rare_record(module::GLOBAL, &[ty.0, traits, initializer, linkage, self.alignment(ty), section]);
        }
        for function in self.functions() {
            // The reflection part has no bodies, and LLVM allows no internal declaration.
            let is_internal = function.is_internal && function.is_defined();
            let linkage = if is_internal { module::LINKAGE_INTERNAL } else { module::LINKAGE_EXTERNAL };
            let traits = Field::fixed((!function.is_defined()).into(), 1)
                .then(Field::fixed(linkage, LINKAGE_WIDTH))
                .then(Field::fixed(lists.number(self.module, function), ATTRIBUTES_WIDTH));
            stream.put(stream.id(FUNCTION).then(Field::vbr6(function.ty.0)).then(traits));
        }
    }

    pub(super) fn write_symbols(&self, stream: &mut Stream) {
        let block = stream.enter(Block::Symbols, 4);
        self.globals().for_each(|global| self.write_symbol(stream, global.value, global.name));
        self.functions().for_each(|function| self.write_symbol(stream, function.value, function.name));
        stream.leave(block);
    }

    fn write_symbol(&self, stream: &mut Stream, value: Val, name: Text) {
        let number = Field::vbr(self.number(value), 8);
        let char6 = stream.id(abbreviations::SYMBOL_CHAR6).then(number);
        let bytes = stream.id(abbreviations::SYMBOL_8_BIT).then(Field::fixed(symbol::VALUE, 3)).then(number);
        write_name(stream, &self.module.symbols[name], char6, bytes);
    }
}
