//! How large types and constants become once those that they name are written out.

use std::{hash::Hash, ops::Range};

use dixel_ir::{Code, Error, Result, limits};
use rustc_hash::FxHashMap;

use super::counts::WRITTEN_OUT;

struct Definition {
    place: Range<usize>,
    mentions: Range<usize>,
    /// A constant that names no such definition is a few numbers, however it is computed.
    is_aggregate: bool,
    /// The previous definition of the same name.
    shadowed: Option<usize>,
}

/// Structs, aliases and constants in any order. Scopes are ignored: a name stands for the largest of its definitions.
pub struct Definitions<Name> {
    latest: FxHashMap<Name, usize>,
    all: Vec<Definition>,
    mentions: Vec<Name>,
}

#[derive(Clone, Copy, Default)]
struct Size {
    parts: u64,
    is_aggregate: bool,
}

impl<Name: Eq + Hash> Definitions<Name> {
    pub fn new() -> Self {
        Self { latest: FxHashMap::default(), all: Vec::new(), mentions: Vec::new() }
    }

    pub fn begin(&mut self, name: Name, place: Range<usize>, is_aggregate: bool) {
        let (shadowed, start) = (self.latest.insert(name, self.all.len()), self.mentions.len());
        self.all.push(Definition { place, mentions: start..start, is_aggregate, shadowed });
    }

    /// Notes a name in the latest definition.
    pub fn mention(&mut self, name: Name, makes_aggregate: bool) {
        if let Some(definition) = self.all.last_mut() {
            self.mentions.push(name);
            definition.mentions.end += 1;
            definition.is_aggregate |= makes_aggregate;
        }
    }

    pub fn check(&self) -> Result<()> {
        let mut sizes = vec![None; self.all.len()];
        (0..self.all.len()).try_for_each(|index| self.size(index, &mut sizes, 0).map(drop))
    }

    fn size(&self, index: usize, sizes: &mut [Option<Size>], depth: usize) -> Result<Size> {
        if let Some(known) = sizes[index] {
            return Ok(known);
        }
        let Definition { ref place, ref mentions, is_aggregate, shadowed } = self.all[index];
        let refuse = |message: String| Err(Error::of(Code::Limit, message).at(place.clone().into()));
        if depth > limits::NESTING {
            return refuse(format!("types and constants that come later nest at most {} deep", limits::NESTING));
        }
        let earlier = shadowed.and_then(|index| sizes[index]).unwrap_or_default();
        // Ends a cycle, which naga reports. In a function, the name still means its earlier definition.
        sizes[index] = Some(earlier);
        let mut size = Size { parts: 1, is_aggregate };
        for &inner in self.mentions[mentions.clone()].iter().filter_map(|name| self.latest.get(name)) {
            let inner = self.size(inner, sizes, depth + 1)?;
            size = Size { parts: size.parts + inner.parts, is_aggregate: size.is_aggregate || inner.is_aggregate };
        }
        size.parts = earlier.parts.max(if size.is_aggregate { size.parts } else { 0 });
        if size.parts > WRITTEN_OUT {
            return refuse(format!("written out, this holds more than {WRITTEN_OUT} structs and arrays"));
        }
        sizes[index] = Some(size);
        Ok(size)
    }
}
