//! The binary encoding.

use std::num::NonZeroU32;

use spirv::Op;

/// Makes an array of words from ids, numbers and enumerants.
macro_rules! words {
    ($($operand:expr),*) => { [$($crate::builder::Word::word($operand)),*] };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Id(NonZeroU32);

impl Id {
    pub(super) fn new(number: u32) -> Self {
        Self(NonZeroU32::new(number).expect("ids count from one"))
    }
}

/// An operand of one word.
pub trait Word: Copy {
    fn word(self) -> u32;
}

impl Word for Id {
    fn word(self) -> u32 {
        self.0.get()
    }
}

impl Word for spirv::ImageOperands {
    fn word(self) -> u32 {
        self.bits()
    }
}

macro_rules! numbers {
    ($($ty:ty),*) => {$(
        impl Word for $ty {
            fn word(self) -> u32 {
                self as u32
            }
        }
    )*};
}

numbers!(
    u32,
    bool,
    Op,
    spirv::AddressingModel,
    spirv::BuiltIn,
    spirv::Capability,
    spirv::Decoration,
    spirv::Dim,
    spirv::ExecutionMode,
    spirv::ExecutionModel,
    spirv::GlslStd450Op,
    spirv::GroupOperation,
    spirv::ImageFormat,
    spirv::MemoryModel,
    spirv::SourceLanguage,
    spirv::StorageClass
);

/// A run of instructions.
#[derive(Default)]
pub struct Section {
    words: Vec<u32>,
    has_overflowed: bool,
}

impl Section {
    pub fn clear(&mut self) {
        self.words.clear();
        self.has_overflowed = false;
    }

    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// Whether some instruction had more words than its first one can count.
    pub fn has_overflowed(&self) -> bool {
        self.has_overflowed
    }

    pub fn push(&mut self, op: Op, operands: &[impl Word]) {
        self.push_parts(op, &[], operands);
    }

    pub fn push_parts(&mut self, op: Op, first: &[u32], rest: &[impl Word]) {
        let length = 1 + first.len() + rest.len();
        self.has_overflowed |= length > u16::MAX.into();
        self.words.push((length as u32) << 16 | op as u32);
        self.words.extend_from_slice(first);
        self.words.extend(rest.iter().map(|operand| operand.word()));
    }

    pub fn push_with_text(&mut self, op: Op, before: &[u32], text: &str, after: &[u32]) {
        let (whole, rest) = text.as_bytes().as_chunks();
        let mut last = [0; 4];
        last[..rest.len()].copy_from_slice(rest);
        let text = whole.iter().chain([&last]).map(|&bytes| u32::from_le_bytes(bytes));
        self.push_parts(op, before, &Vec::from_iter(text.chain(after.iter().copied())));
    }

    pub(super) fn append(&mut self, other: &Self) {
        self.words.extend_from_slice(&other.words);
        self.has_overflowed |= other.has_overflowed;
    }

    pub(super) fn words_mut(&mut self) -> &mut Vec<u32> {
        &mut self.words
    }
}
