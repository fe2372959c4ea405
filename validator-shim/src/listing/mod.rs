//! The listing: comments on signatures and bindings, then the module in LLVM's text form, as DXC prints them.

mod code;
mod debug;
mod declarations;
mod header;
mod metadata;
mod terms;

use std::fmt::{self, Write};

pub use debug::Lines;
pub use header::write_header;
use rustc_hash::FxHashMap;

use crate::module::{Attribute, AttributeGroup, BlockId, FunctionId, InstId, Module, ValueId};

/// Types and constants are shared in bitcode and spelled out in text, so a small module can have an endless listing.
const MAX_BYTES: usize = 1 << 28;
const MAX_EXCERPT_BYTES: usize = 400;

/// Text that refuses to grow past a limit.
struct Bounded {
    text: String,
    limit: usize,
}

impl Write for Bounded {
    fn write_str(&mut self, more: &str) -> fmt::Result {
        if self.text.len() + more.len() > self.limit {
            return Err(fmt::Error);
        }
        self.text.write_str(more)
    }
}

pub struct Printer<'a> {
    module: &'a Module,
    out: Bounded,
    /// By value, and by block of the whole module: the number that stands for it if it has no name.
    value_numbers: Vec<u32>,
    block_numbers: Vec<u32>,
    nodes: metadata::Numbering,
    lines: Lines<'a>,
    /// Each distinct set of function attributes with its number, and by attribute list, which set it has.
    attribute_sets: FxHashMap<String, usize>,
    set_of_list: FxHashMap<usize, usize>,
}

impl<'a> Printer<'a> {
    pub fn new(module: &'a Module) -> Self {
        let mut printer = Self {
            module,
            out: Bounded { text: String::new(), limit: 0 },
            value_numbers: vec![0; module.values.len()],
            block_numbers: vec![0; module.blocks.len()],
            nodes: metadata::Numbering::new(module),
            lines: Lines::default(),
            attribute_sets: FxHashMap::default(),
            set_of_list: FxHashMap::default(),
        };
        printer.number_values();
        printer
    }

    fn number_values(&mut self) {
        let module = self.module;
        let globals = module.globals.iter().map(|global| (global.name, global.value));
        let symbols = globals.chain(module.functions.iter().map(|function| (function.name, function.value)));
        for ((_, value), number) in symbols.filter(|(name, _)| module[*name].is_empty()).zip(0..) {
            self.value_numbers[value.index()] = number;
        }
        for function in module.definitions() {
            let mut numbers = 0..;
            let mut number = |slot: &mut u32| *slot = numbers.next().unwrap_or_default();
            let is_unnamed = |value: &ValueId| !module.value_names.contains_key(value);
            let arguments = module[function].arguments.range().map(ValueId::new);
            arguments.filter(is_unnamed).for_each(|value| number(&mut self.value_numbers[value.index()]));
            for (index, block) in module[function].blocks.range().enumerate() {
                if !module.block_names.contains_key(&(function, BlockId::new(index))) {
                    number(&mut self.block_numbers[block]);
                }
                let results = module[module.blocks[block]].iter().filter_map(|inst| inst.result);
                results.filter(is_unnamed).for_each(|value| number(&mut self.value_numbers[value.index()]));
            }
        }
    }

    /// The number of a list's function attributes, if it has any. Sets are numbered as they are first met.
    fn attribute_set(&mut self, list: Option<usize>) -> Option<usize> {
        let module = self.module;
        module.attributes(list, AttributeGroup::FUNCTION).next()?;
        Some(*self.set_of_list.entry(list?).or_insert_with(|| {
            let words: Vec<_> =
                module.attributes(list, AttributeGroup::FUNCTION).map(|one| attribute(module, one)).collect();
            let next = self.attribute_sets.len();
            *self.attribute_sets.entry(words.join(" ")).or_insert(next)
        }))
    }

    /// One instruction on one line, cut short if it is long.
    pub fn excerpt(&mut self, function: FunctionId, inst: InstId) -> String {
        self.out.limit = MAX_EXCERPT_BYTES;
        let ending = if self.instruction(function, inst).is_ok() { "" } else { "..." };
        let text = std::mem::take(&mut self.out.text) + ending;
        text.lines().map(str::trim_start).collect::<Vec<_>>().join(" ")
    }

    /// The whole module after `header`, unless that is too long.
    pub fn list(mut self, header: String, bitcode_bytes: usize, lines: Lines<'a>) -> Option<String> {
        self.lines = lines;
        let limit = MAX_BYTES.min((1 << 20) + 1024 * bitcode_bytes);
        self.out = Bounded { text: header, limit };
        self.module().ok().map(|()| self.out.text)
    }
}

fn attribute(module: &Module, attribute: Attribute) -> String {
    match attribute {
        Attribute::Keyword(keyword, None) => keyword.into(),
        Attribute::Keyword(keyword @ "align", Some(bytes)) => format!("{keyword} {bytes}"),
        Attribute::Keyword(keyword, Some(number)) => format!("{keyword}({number})"),
        Attribute::Text(key, value) if module[value].is_empty() => format!("\"{}\"", Escaped(&module[key])),
        Attribute::Text(key, value) => format!("\"{}\"=\"{}\"", Escaped(&module[key]), Escaped(&module[value])),
    }
}

/// Bytes as LLVM writes them between quotes.
struct Escaped<'a>(&'a [u8]);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|&byte| match byte {
            b' '..=b'~' if byte != b'"' && byte != b'\\' => f.write_char(byte.into()),
            _ => write!(f, "\\{byte:02X}"),
        })
    }
}

/// A name, in quotes if it needs them.
struct Name<'a>(&'a [u8]);

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = self.0.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(byte))
            && self.0.first().is_some_and(|first| !first.is_ascii_digit());
        let quote = if is_plain { "" } else { "\"" };
        write!(f, "{quote}{}{quote}", Escaped(self.0))
    }
}
