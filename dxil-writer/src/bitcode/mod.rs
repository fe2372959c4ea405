//! The LLVM 3.7 bitcode writer.

mod abbreviations;
mod attributes;
mod constants;
#[cfg(feature = "debug-info")]
mod debug;
mod declarations;
mod function;
mod metadata;
mod order;
mod stream;
mod types;

use dixel_spec::{
    bitcode::{Block, MAGIC, module},
    triple::Target,
};
use order::{Order, Sorter};
use stream::{Field, Recording, Stream, width_for};

use crate::low::{Md, Module, Ty, Val};

/// Holds its buffers between modules.
#[derive(Default)]
pub struct Writer {
    buffer: Vec<u8>,
    numbers: Vec<u32>,
    sorter: Sorter,
    recordings: Recordings,
}

/// The records that most modules share.
#[derive(Default)]
struct Recordings {
    /// By whether there is code, and then by the width of a type's id.
    openings: [[Recording; 32]; 2],
    /// By the set of common lists.
    common_attributes: [Recording; 32],
    /// By the width of a type's id.
    type_abbreviations: [Recording; 32],
    /// By data layout.
    triples: [Recording; 2],
    /// The table of types that was written last, and its length.
    types: Recording,
    type_count: usize,
}

/// A module whose globals, functions and constants have their numbers.
struct Numbered<'a> {
    module: &'a Module,
    /// By value. A label's number counts blocks instead.
    numbers: &'a mut [u32],
    order: Order<'a>,
    /// Those that are yet to be written.
    attachments: &'a [Md],
    /// The bits of any type's id.
    type_width: u32,
    /// The bits of any distance between two values of the function that is being written.
    distance_width: u32,
}

/// More bytes than the module can take: no number needs over 8, and no record has over 4 besides its operands.
fn size_bound(module: &Module) -> usize {
    let (metadata, symbols) = (&module.metadata, module.globals.len() + module.functions.len());
    let records = module.value_count() + metadata.nodes.len() + metadata.integer_count() + module.types.len();
    let numbers = module.operand_count() + metadata.operands.len() + module.types.operand_count();
    4096 + 32 * records + 8 * numbers + metadata.texts.bytes() + module.symbols.bytes() + 128 * symbols
}

impl Writer {
    pub fn write(&mut self, module: &Module, target: Target) -> &[u8] {
        self.recordings.types.erase();
        self.write_again(module, target)
    }

    /// As [`Self::write`], for the module that was written last. It may have grown since.
    pub fn write_again(&mut self, module: &Module, target: Target) -> &[u8] {
        if std::mem::replace(&mut self.recordings.type_count, module.types.len()) != module.types.len() {
            self.recordings.types.erase();
        }
        let bound = size_bound(module);
        #[cfg(feature = "debug-info")]
        let bound = bound + debug::size_bound(module);
        if self.buffer.len() < bound {
            // Zeroed pages cost nothing until they are touched, unlike those that `resize` fills.
            self.buffer = vec![0; bound];
        }
        let Self { buffer, numbers, sorter, recordings } = self;
        if numbers.len() < module.value_count() {
            numbers.resize(module.value_count(), 0);
        }
        let order = sorter.sort(module);
        order.number(numbers);
        let type_width = width_for(module.types.len());
        let mut stream = Stream::new(buffer);
        Numbered { module, numbers, order, attachments: &module.metadata.attachments, type_width, distance_width: 0 }
            .write(&mut stream, target, recordings);
        let length = stream.len();
        &buffer[..length]
    }
}

impl Numbered<'_> {
    fn number(&self, value: Val) -> u32 {
        self.numbers[value.index()]
    }

    /// As records hold it: the logarithm, plus one.
    fn alignment(&self, ty: Ty) -> u32 {
        self.module.alignment(ty).ilog2() + 1
    }

    fn write(&mut self, stream: &mut Stream, target: Target, recordings: &mut Recordings) {
        let Recordings { openings, common_attributes, type_abbreviations, triples, types, .. } = recordings;
        stream.put(Field::fixed(u32::from_le_bytes(MAGIC), 32));
        let block = stream.enter(Block::Module, 3);
        let has_code = !self.order.definitions.is_empty();
        stream.recorded(&mut openings[usize::from(has_code)][self.type_width as usize - 1], |stream| {
            stream.rare_record(module::VERSION, &[1]);
            abbreviations::write_block_info(stream, self.type_width, has_code);
        });
        let lists = attributes::Lists::of(self.module, self.order.functions);
        match lists.only_common() {
            Some(0) => {}
            Some(set) => stream.recorded(&mut common_attributes[set], |stream| lists.write(stream)),
            None => lists.write(stream),
        }
        let definitions = &mut type_abbreviations[self.type_width as usize - 1];
        stream.recorded(types, |stream| self.write_types(stream, definitions));
        stream.recorded(&mut triples[usize::from(target.has_native_16bit_types())], |stream| {
            declarations::write_triple(stream, target);
        });
        stream.locally(|stream| self.write_declarations(stream, &lists));
        stream.locally(|stream| self.write_constants(stream));
        self.write_metadata(stream);
        self.write_code(stream);
        stream.leave(block);
    }

    fn write_code(&mut self, stream: &mut Stream) {
        #[cfg(feature = "debug-info")]
        if !self.module.described.is_empty() {
            return self.write_described_code(stream);
        }
        self.write_symbols(stream);
        for &function in self.order.definitions {
            self.write_function(stream, self.module.function(function));
        }
    }
}
