//! A run of items in a pool.

use std::ops::Range;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Run {
    pub start: u32,
    pub len: u32,
}

impl Run {
    /// The items from `start` up to `end`.
    pub fn between(start: usize, end: usize) -> Self {
        Self { start: start as u32, len: (end - start) as u32 }
    }

    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }

    pub fn part(self, offset: u32, len: u32) -> Self {
        Self { start: self.start + offset, len }
    }
}
