//! The blocks that come before the functions' bodies.

use dixel_spec::bitcode::{
    Block, CastOp,
    abbreviation::{self, FIRST_DEFINED},
    constant, metadata, module, symbol, types,
};

use super::{
    Numbered,
    abbreviations::{self, CHAR6, is_char6},
    attributes, live_functions, live_globals,
    stream::{Definition, Encoding::*, Field, Stream},
};
use crate::low::{Mark, MdNode, Module, Op, Ty, TypeData, Val};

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

/// Lists the live constants by type, which puts elements before their aggregates and saves records.
pub fn order_constants(module: &Module, starts: &mut Vec<u32>, ordered: &mut Vec<Val>) {
    let live = || module.constants().iter().copied().filter(|&constant| module.is_live(constant));
    starts.clear();
    starts.resize(module.types.len() + 1, 0);
    live().for_each(|constant| starts[module[constant].ty.0 as usize + 1] += 1);
    (1..starts.len()).for_each(|ty| starts[ty] += starts[ty - 1]);
    ordered.clear();
    ordered.resize(starts[module.types.len()] as usize, Val::NONE);
    for constant in live() {
        let next = &mut starts[module[constant].ty.0 as usize];
        ordered[*next as usize] = constant;
        *next += 1;
    }
}

impl Numbered<'_> {
    pub(super) fn write_types(&self, stream: &mut Stream) {
        const NAME_8_BIT: u32 = FIRST_DEFINED;
        const NAME_CHAR6: u32 = FIRST_DEFINED + 1;
        let block = stream.enter(Block::Types, 4);
        stream.define(const { Definition::of(&[Literal(types::STRUCT_NAME), Array, Fixed(8)]) });
        stream.define(const { Definition::of(&[Literal(types::STRUCT_NAME), Array, Char6]) });
        stream.rare_record(types::COUNT, &[self.module.types.len() as u32 + 1]);
        stream.rare_record(types::VOID, &[]);
        [Ty::I1, Ty::I8, Ty::I16, Ty::I32, Ty::I64]
            .iter()
            .for_each(|ty| stream.rare_record(types::INTEGER, &[ty.bits()]));
        [types::HALF, types::FLOAT, types::DOUBLE].into_iter().for_each(|code| stream.rare_record(code, &[]));

        let all = &self.module.types;
        for &data in all.derived() {
            match data {
                TypeData::Pointer(pointee, space) => stream.record(types::POINTER, &[pointee.0, space as u32]),
                TypeData::Array(element, length) => stream.record(types::ARRAY, &[length, element.0]),
                TypeData::Vector(element, length) => stream.record(types::VECTOR, &[length, element.0]),
                TypeData::Function(signature) => write_type_list(stream, types::FUNCTION, all.list(signature)),
                #[cfg(feature = "debug-info")]
                TypeData::Metadata => stream.rare_record(types::METADATA, &[]),
                TypeData::Struct { name, members, .. } if all.name(name).is_empty() => {
                    write_type_list(stream, types::ANONYMOUS_STRUCT, all.list(members))
                }
                TypeData::Struct { name, members, .. } => {
                    let (name, members) = (all.name(name), all.list(members));
                    let is_char6 = is_char6(name);
                    stream.put(stream.id(if is_char6 { NAME_CHAR6 } else { NAME_8_BIT }));
                    write_name(stream, name, is_char6);
                    write_type_list(stream, types::NAMED_STRUCT, members);
                }
            }
        }
        // Nothing refers to this type, but vkd3d refuses a module that lacks it.
        stream.rare_record(types::METADATA, &[]);
        stream.leave(block);
    }

    pub(super) fn write_declarations(&self, stream: &mut Stream, lists: &attributes::Lists) {
        const EXPLICIT_TYPE: u32 = 2;
        for global in live_globals(self.module) {
            let (ty, space) = self.module.types.pointee(self.module[global.value].ty);
            let traits = (space as u32) << 2 | EXPLICIT_TYPE | u32::from(global.is_constant);
            let (initializer, linkage) = global
                .initializer
                .map_or((0, module::LINKAGE_EXTERNAL), |it| (self.number(it) + 1, module::LINKAGE_INTERNAL));
            let section = 0;
            stream.rare_record(module::GLOBAL, &[ty.0, traits, initializer, linkage, self.alignment(ty), section]);
        }
        for function in live_functions(self.module) {
            let (convention, is_declaration) = (0, (!function.is_defined()).into());
            // The reflection part has no bodies, and LLVM allows no internal declaration.
            let is_internal = function.is_internal && function.is_defined();
            let linkage = if is_internal { module::LINKAGE_INTERNAL } else { module::LINKAGE_EXTERNAL };
            let fields = [function.ty.0, convention, is_declaration, linkage, lists.number(self.module, function)];
            // Ten more fields, from the alignment to the personality function, are all zero.
            stream.begin_record(module::FUNCTION, fields.len() + 10);
            stream.numbers(&fields, |field| field);
            stream.put_both(Field::fixed(0, 5 * 6), Field::fixed(0, 5 * 6));
        }
    }

    pub(super) fn write_constants(&self, stream: &mut Stream) {
        let block = stream.enter(Block::Constants, 4);
        let mut current = Ty::VOID;
        for &value in self.constants {
            let inst = &self.module[value];
            if std::mem::replace(&mut current, inst.ty) != inst.ty {
                stream.put(stream.id(abbreviations::SET_TYPE).then(Field::fixed(inst.ty.0, self.type_width)));
            }
            match inst.op {
                Op::Number if inst.bits() == 0 => stream.put(stream.id(abbreviations::NULL)),
                Op::Number if inst.ty.is_float() => {
                    stream.begin_record(constant::FLOAT, 1);
                    stream.vbr(inst.bits(), 6);
                }
                Op::Number => {
                    let number = self.module.as_signed(value).unwrap_or_default();
                    stream.put(stream.id(abbreviations::INTEGER));
                    stream.vbr(number.unsigned_abs() << 1 | u64::from(number < 0), 8);
                }
                Op::Aggregate => self.write_aggregate(stream, value),
                Op::ConstantGep => {
                    let (module, operands) = (self.module, self.module.operands(value));
                    stream.begin_record(constant::IN_BOUNDS_GEP, 1 + 2 * operands.len());
                    stream.vbr6(module.types.pointee(module[operands[0]].ty).0.0);
                    operands.iter().flat_map(|&it| [module[it].ty.0, self.number(it)]).for_each(|it| stream.vbr6(it));
                }
                Op::ConstantCast => {
                    let pointer = self.module.operands(value)[0];
                    stream.rare_record(
                        constant::CAST,
                        &[CastOp::Bitcast as u32, self.module[pointer].ty.0, self.number(pointer)],
                    );
                }
                _ => stream.record(constant::UNDEF, &[]),
            }
        }
        stream.leave(block);
    }

    fn write_aggregate(&self, stream: &mut Stream, value: Val) {
        let (module, elements) = (self.module, self.module.operands(value));
        let is_sequence =
            matches!(module.types.get(module[value].ty), Some(TypeData::Array(..) | TypeData::Vector(..)));
        if elements.iter().all(|&element| module.as_bits(element) == Some(0)) {
            stream.put(stream.id(abbreviations::NULL));
        } else if is_sequence && !matches!(module[elements[0]].ty, Ty::I1 | Ty::F16) {
            stream.begin_record(constant::DATA, elements.len());
            elements.iter().for_each(|&element| stream.vbr(module[element].bits(), 6));
        } else {
            stream.begin_record(constant::AGGREGATE, elements.len());
            elements.iter().for_each(|&element| stream.vbr6(self.number(element)));
        }
    }

    pub(super) fn write_metadata(&self, stream: &mut Stream) {
        const STRING: u32 = FIRST_DEFINED;
        const NAME: u32 = FIRST_DEFINED + 1;
        let all = &self.module.metadata;
        let block = stream.enter(Block::Metadata, 3);
        stream.define(const { Definition::of(&[Literal(metadata::STRING), Array, Fixed(8)]) });
        stream.define(const { Definition::of(&[Literal(metadata::NAME), Array, Fixed(8)]) });
        stream.locally(|stream| {
            for &node in &all.nodes {
                match node {
                    MdNode::String(text) => {
                        stream.put(stream.id(STRING));
                        stream.bytes(all.texts[text].as_bytes());
                    }
                    MdNode::Value(value) => {
                        let head = Field::fixed(abbreviation::NONE, 3).then(Field::small(metadata::VALUE));
                        let ty = Field::small(2).then(Field::vbr6(self.module[value].ty.0));
                        stream.put_both(head.then(ty), Field::vbr6(self.number(value)));
                    }
                    MdNode::Record(code, range) => {
                        stream.begin_record(code, range.len as usize);
                        stream.numbers(&all.operands[range.range()], |operand| operand.0.wrapping_add(1));
                    }
                }
            }
        });
        for (name, range) in &all.named {
            stream.put(stream.id(NAME));
            write_name(stream, name, false);
            stream.begin_record(metadata::NAMED_NODE, range.len as usize);
            all.operands[range.range()].iter().for_each(|operand| stream.vbr6(operand.0));
        }
        stream.leave(block);

        if !all.attachments.is_empty() {
            let block = stream.enter(Block::Metadata, 3);
            (FIRST_KIND..FIRST_SPARE_KIND)
                .zip(ATTACHMENT_KINDS)
                .for_each(|(kind, name)| write_kind(stream, kind, name));
            stream.leave(block);
        }
    }

    pub(super) fn write_symbols(&self, stream: &mut Stream) {
        let block = stream.enter(Block::Symbols, 4);
        let globals = live_globals(self.module).map(|global| (global.value, global.name));
        for (value, name) in globals.chain(live_functions(self.module).map(|function| (function.value, function.name)))
        {
            let name = &self.module.symbols[name];
            let is_char6 = is_char6(name);
            let general = stream.id(abbreviations::SYMBOL_8_BIT).then(Field::fixed(symbol::VALUE, 3));
            stream.put(if is_char6 { stream.id(abbreviations::SYMBOL_CHAR6) } else { general });
            stream.vbr(self.number(value).into(), 8);
            write_name(stream, name, is_char6);
        }
        stream.leave(block);
    }
}

pub fn write_kind(stream: &mut Stream, kind: u32, name: &str) {
    stream.begin_record(metadata::KIND, name.len() + 1);
    stream.vbr6(kind);
    stream.numbers(name.as_bytes(), u32::from);
}

#[inline(always)]
fn write_name(stream: &mut Stream, name: &str, is_char6: bool) {
    if is_char6 {
        stream.characters(name.as_bytes(), 6, |byte| CHAR6[usize::from(byte)]);
    } else {
        stream.bytes(name.as_bytes());
    }
}

/// Functions and structs start with a flag, for variadic or packed, that is never set.
#[inline(always)]
fn write_type_list(stream: &mut Stream, code: u32, parts: &[Ty]) {
    stream.begin_record(code, parts.len() + 1);
    stream.put(Field::small(0));
    stream.numbers(parts, |part| part.0);
}
