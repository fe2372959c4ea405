//! The attributes of functions. A module has the common lists that it needs, and then the rare ones.

use arrayvec::ArrayVec;
use dixel_ir::Denormals;
use dixel_spec::{
    bitcode::{Block, attribute},
    ops::Attribute,
};

use super::stream::Stream;
use crate::low::{Function, Module, Val};

/// What each attribute adds to `nounwind`.
const COMMON: [(Attribute, Option<u32>); 5] = [
    (Attribute::Writes, None),
    (Attribute::ReadNone, Some(attribute::READ_NONE)),
    (Attribute::ReadOnly, Some(attribute::READ_ONLY)),
    (Attribute::NoDuplicate, Some(attribute::NO_DUPLICATE)),
    (Attribute::NoReturn, Some(attribute::NO_RETURN)),
];

const OF_FUNCTION: u32 = u32::MAX;
const NO_INLINE: u32 = 14;
/// The kinds of an attribute's record: a number, and a name with a value.
const NUMBERED: u32 = 0;
const NAMED_VALUE: u32 = 4;

#[derive(Clone, Copy, Default, PartialEq)]
struct Rare {
    reaches_only_arguments: bool,
    is_outlined: bool,
    has_helper_lanes_in_waves: bool,
    denormals: Option<Denormals>,
}

impl Rare {
    fn of(module: &Module, function: &Function) -> Self {
        Self {
            reaches_only_arguments: function.attribute == Some(Attribute::ArgumentMemory),
            is_outlined: function.is_outlined,
            has_helper_lanes_in_waves: function.has_helper_lanes_in_waves,
            denormals: module.denormals.filter(|_| function.is_defined()),
        }
    }

    fn group(self, id: u32) -> Vec<u32> {
        let text = |text: &'static str| text.bytes().map(u32::from).chain([0]);
        let mut fields = vec![id, OF_FUNCTION];
        if self.reaches_only_arguments {
            fields.extend([NUMBERED, attribute::NO_UNWIND, NUMBERED, attribute::ARG_MEM_ONLY]);
        }
        if self.is_outlined {
            fields.extend([NUMBERED, NO_INLINE, NUMBERED, attribute::NO_UNWIND]);
        }
        if let Some(denormals) = self.denormals {
            fields.push(NAMED_VALUE);
            fields.extend(text("fp32-denorm-mode"));
            fields.extend(text(if denormals == Denormals::Preserve { "preserve" } else { "ftz" }));
        }
        if self.has_helper_lanes_in_waves {
            fields.push(attribute::NAMED);
            fields.extend(text(attribute::HELPER_LANES_IN_WAVES));
        }
        fields
    }
}

fn common_position(function: &Function) -> Option<usize> {
    COMMON.iter().position(|&(known, _)| Some(known) == function.attribute)
}

/// The lists of one module, numbered from 1.
pub struct Lists {
    /// A bit for each of [`COMMON`] that is needed.
    common: usize,
    rare: ArrayVec<Rare, 5>,
}

impl Lists {
    pub fn of(module: &Module, functions: &[Val]) -> Self {
        let mut lists = Self { common: 0, rare: ArrayVec::new() };
        for function in functions.iter().map(|&function| module.function(function)) {
            let rare = Rare::of(module, function);
            if rare == Rare::default() {
                lists.common |= common_position(function).map_or(0, |position| 1 << position);
            } else if !lists.rare.contains(&rare) {
                lists.rare.push(rare);
            }
        }
        lists
    }

    /// The set of common lists, unless there are others. As in LLVM, a module that needs none has no blocks for them.
    pub fn only_common(&self) -> Option<usize> {
        self.rare.is_empty().then_some(self.common)
    }

    /// How many of the first `count` common lists are needed.
    fn common_among(&self, count: usize) -> u32 {
        (self.common & !(usize::MAX << count)).count_ones()
    }

    /// Zero for a function that has no attributes.
    pub fn number(&self, module: &Module, function: &Function) -> u32 {
        match self.rare.iter().position(|&rare| rare == Rare::of(module, function)) {
            Some(position) => self.common_among(COMMON.len()) + position as u32 + 1,
            None => common_position(function).map_or(0, |position| self.common_among(position + 1)),
        }
    }

    pub fn write(&self, stream: &mut Stream) {
        let block = stream.enter(Block::AttributeGroups, 3);
        let needed = COMMON.iter().enumerate().filter(|(position, _)| self.common >> position & 1 != 0);
        for ((_, &(_, extra)), id) in needed.zip(1..) {
            let other = extra.unwrap_or(u32::MAX);
            let (first, second) = (other.min(attribute::NO_UNWIND), other.max(attribute::NO_UNWIND));
            let fields = [id, OF_FUNCTION, NUMBERED, first, NUMBERED, second];
            stream.rare_record(attribute::GROUP, &fields[..if extra.is_some() { 6 } else { 4 }]);
        }
        let common = self.common_among(COMMON.len());
        for (rare, id) in self.rare.iter().zip(common + 1..) {
            stream.rare_record(attribute::GROUP, &rare.group(id));
        }
        stream.leave(block);
        let block = stream.enter(Block::AttributeLists, 3);
        (1..=common + self.rare.len() as u32).for_each(|id| stream.rare_record(attribute::LIST, &[id]));
        stream.leave(block);
    }
}
