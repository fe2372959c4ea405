//! The table of types.

use dixel_spec::bitcode::{Block, abbreviation::FIRST_DEFINED, types};

use super::{
    Numbered,
    abbreviations::write_name,
    stream::{Encoding::*, Field, Recording, Stream},
};
use crate::low::{AddressSpace, Ty, TypeData};

const ID_WIDTH: u32 = 4;

const NAME_8_BIT: Field = Field::fixed(FIRST_DEFINED, ID_WIDTH);
const NAME_CHAR6: Field = Field::fixed(FIRST_DEFINED + 1, ID_WIDTH);
const DEFAULT_POINTER: Field = Field::fixed(FIRST_DEFINED + 2, ID_WIDTH);
/// A function or struct. Its code follows.
const LIST: Field = Field::fixed(FIRST_DEFINED + 3, ID_WIDTH);
const CODE_WIDTH: u32 = 5;

const fn bare(code: u32) -> Field {
    Field::head(ID_WIDTH, code, 0)
}

const fn integer(bits: u32) -> Field {
    Field::head(ID_WIDTH, types::INTEGER, 1).then(Field::small(bits))
}

/// In the order of their ids, as many to a field as fit.
const PRIMITIVES: [Field; 4] = [
    bare(types::VOID).then(integer(1)),
    integer(8).then(integer(16)),
    integer(32).then(integer(64)),
    bare(types::HALF).then(bare(types::FLOAT)).then(bare(types::DOUBLE)),
];

fn define_abbreviations(stream: &mut Stream, width: u32) {
    stream.define_rarely(&[Literal(types::STRUCT_NAME), Array, Fixed(8)]);
    stream.define_rarely(&[Literal(types::STRUCT_NAME), Array, Char6]);
    stream.define_rarely(&[Literal(types::POINTER), Fixed(width), Literal(AddressSpace::Default as u32)]);
    let is_variadic_or_packed = Literal(0);
    stream.define_rarely(&[Fixed(CODE_WIDTH), is_variadic_or_packed, Array, Fixed(width)]);
}

impl Numbered<'_> {
    /// `definitions` are those of the abbreviations, which depend only on the width of a type's id.
    pub(super) fn write_types(&self, stream: &mut Stream, definitions: &mut Recording) {
        let (all, width) = (&self.module.types, self.type_width);
        let block = stream.enter(Block::Types, ID_WIDTH);
        stream.recorded(definitions, |stream| define_abbreviations(stream, width));
        stream.put_both(Field::head(ID_WIDTH, types::COUNT, 1), Field::vbr6(all.len() as u32 + 1));
        PRIMITIVES.into_iter().for_each(|records| stream.put(records));

        for &data in all.derived() {
            let (code, parts) = match data {
                TypeData::Pointer(pointee, AddressSpace::Default) => {
                    stream.put(DEFAULT_POINTER.then(Field::fixed(pointee.0, width)));
                    continue;
                }
                TypeData::Function(signature) => (types::FUNCTION, signature),
                TypeData::Struct { name, members, .. } if all.name(name).is_empty() => {
                    (types::ANONYMOUS_STRUCT, members)
                }
                TypeData::Struct { name, members, .. } => {
                    write_name(stream, all.name(name), NAME_CHAR6, NAME_8_BIT);
                    (types::NAMED_STRUCT, members)
                }
                _ => {
                    write_rare_type(stream, data);
                    continue;
                }
            };
            stream.array(LIST.then(Field::fixed(code, CODE_WIDTH)), all.list(parts), width, |part: Ty| part.0);
        }
        // Nothing refers to this type, but vkd3d refuses a module that lacks it.
        stream.put(bare(types::METADATA));
        stream.leave(block);
    }
}

fn write_rare_type(stream: &mut Stream, data: TypeData) {
    match data {
        TypeData::Pointer(pointee, space) => stream.rare_record(types::POINTER, &[pointee.0, space as u32]),
        TypeData::Array(element, length) => stream.rare_record(types::ARRAY, &[length, element.0]),
        TypeData::Vector(element, length) => stream.rare_record(types::VECTOR, &[length, element.0]),
        #[cfg(feature = "debug-info")]
        TypeData::Metadata => stream.put(bare(types::METADATA)),
        TypeData::Function(_) | TypeData::Struct { .. } => unreachable!("lists have an abbreviation"),
    }
}
