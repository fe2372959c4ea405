//! The blocks of metadata and of its kinds.

use dixel_spec::bitcode::{
    Block,
    abbreviation::{self, FIRST_DEFINED},
    metadata,
};

use super::{
    Numbered,
    stream::{Encoding::*, Field, Stream, width_for},
};
use crate::low::{Mark, Md, MdName, MdNode, Ty, Width};

const ID_WIDTH: u32 = 3;

const STRING: Field = Field::fixed(FIRST_DEFINED, ID_WIDTH);
const NAME: Field = Field::fixed(FIRST_DEFINED + 1, ID_WIDTH);
const VALUE: Field = Field::fixed(FIRST_DEFINED + 2, ID_WIDTH);
const TUPLE: Field = Field::fixed(FIRST_DEFINED + 3, ID_WIDTH);

/// The metadata kinds that instructions carry, numbered after LLVM's own.
const ATTACHMENT_KINDS: [&str; 4] = ["dx.precise", "dx.nonuniform", "dx.controlflow.hints", "llvm.loop"];
const FIRST_KIND: u32 = 16;
pub const FIRST_SPARE_KIND: u32 = FIRST_KIND + ATTACHMENT_KINDS.len() as u32;

pub fn attachment_kind(mark: Mark) -> Option<u32> {
    match mark {
        Mark::None | Mark::Fast => None,
        Mark::Precise => Some(FIRST_KIND),
        Mark::NonUniform => Some(FIRST_KIND + 1),
        Mark::Branch | Mark::Flatten => Some(FIRST_KIND + 2),
        Mark::Rolled => Some(FIRST_KIND + 3),
    }
}

pub fn write_kind(stream: &mut Stream, kind: u32, name: &str) {
    stream.begin_record(metadata::KIND, name.len() + 1);
    stream.vbr6(kind);
    stream.numbers(name.as_bytes(), u32::from);
}

/// Its last field is left waiting.
#[inline(always)]
fn write_name(stream: &mut Stream, &MdName { length, codes }: &MdName) -> Field {
    let mut waiting = NAME.then(Field::fixed(length, 6));
    for (codes, first) in codes.into_iter().zip([0, 7, 14, 21]).take_while(|&(_, first)| first < length) {
        waiting = stream.gather(waiting, Field::wide(codes, 6 * (length - first).min(7)));
    }
    waiting
}

impl Numbered<'_> {
    #[inline(never)]
    pub(super) fn write_metadata(&self, stream: &mut Stream) {
        stream.locally(|stream| self.write_nodes(stream));
        if !self.attachments.is_empty() {
            let block = stream.enter(Block::Metadata, ID_WIDTH);
            (FIRST_KIND..FIRST_SPARE_KIND)
                .zip(ATTACHMENT_KINDS)
                .for_each(|(kind, name)| write_kind(stream, kind, name));
            stream.leave(block);
        }
    }

    fn write_nodes(&self, stream: &mut Stream) {
        let all = &self.module.metadata;
        let (node_width, value_width) = (width_for(all.nodes.len()), width_for(self.order.len()));
        let block = stream.enter(Block::Metadata, ID_WIDTH);
        stream.define(&[Literal(metadata::STRING), Array, Fixed(8)]);
        stream.define(&[Literal(metadata::NAME), Array, Char6]);
        stream.define(&[Literal(metadata::VALUE), Fixed(self.type_width), Fixed(value_width)]);
        stream.define(&[Literal(metadata::NODE), Array, Fixed(node_width)]);
        let plus_one = |operand: Md| operand.0.wrapping_add(1);
        let of_type = |ty: Ty| VALUE.then(Field::fixed(ty.0, self.type_width));
        let first_word = self.order.integers.start;
        let mut next_integers = [first_word, first_word + all.integers[Width::Word as usize].all.len() as u32];
        for &node in &all.nodes {
            match node {
                MdNode::Integer(width, _) => {
                    let next = &mut next_integers[width as usize];
                    stream.put_both(of_type(width.ty()), Field::fixed(*next, value_width));
                    *next += 1;
                }
                MdNode::String(text) => stream.bytes(STRING, all.texts.bytes_of(text)),
                MdNode::Value(value) => {
                    stream.put_both(of_type(self.module[value].ty), Field::fixed(self.number(value), value_width));
                }
                MdNode::Tuple(operands) => stream.array(TUPLE, &all.operands[operands.range()], node_width, plus_one),
                MdNode::Record(code, operands) => {
                    stream.begin_record(code, operands.len as usize);
                    stream.numbers(&all.operands[operands.range()], plus_one);
                }
            }
        }
        for (name, operands) in &all.named {
            let name = write_name(stream, name);
            let head = Field::fixed(abbreviation::NONE, ID_WIDTH).then(Field::small(metadata::NAMED_NODE));
            let mut waiting = stream.gather(name, head.then(Field::count(operands.len as usize)));
            for operand in &all.operands[operands.range()] {
                waiting = stream.gather(waiting, Field::vbr6(operand.0));
            }
            stream.put(waiting);
        }
        stream.leave(block);
    }
}
