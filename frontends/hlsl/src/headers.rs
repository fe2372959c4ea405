//! What is known of the headers that earlier shaders started with.

use std::{collections::VecDeque, ffi::OsString, hash::BuildHasher, path::Path};

use dixel_spec::triple::Target;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::{Options, parse::Paused, preprocess::Preamble};

/// After so many preambles in a row were kept in vain, one is kept only for a shader that has been met before.
const PATIENCE: u32 = 8;

const MOST_REMEMBERED: usize = 4096;

/// All that decides how a shader's start is read, but for the texts.
#[derive(PartialEq, Hash)]
pub struct Key {
    path: OsString,
    target: Target,
    options: Options,
}

impl Key {
    pub fn new(options: &Options, target: Target, path: &Path) -> Self {
        // Only the step after parsing looks for the entry point.
        Self { options: Options { entry: None, ..options.clone() }, target, path: path.into() }
    }
}

pub struct Known {
    pub key: Key,
    pub preamble: Preamble,
    /// If the preamble ends between two declarations, and has no error.
    pub parser: Option<Paused>,
}

#[derive(Default)]
pub struct Headers {
    most_bytes: usize,
    /// With their sizes. The one that was used last comes first.
    known: VecDeque<(Known, usize)>,
    /// The hashes of keys.
    met: FxHashSet<u64>,
    kept_in_vain: u32,
}

impl Headers {
    /// With no room, nothing is kept.
    pub fn with_room(most_bytes: usize) -> Self {
        Self { most_bytes, ..Self::default() }
    }

    pub(crate) fn has_room(&self) -> bool {
        self.most_bytes > 0
    }

    pub(crate) fn take(&mut self, key: &Key) -> Option<Known> {
        let (known, _) = self.known.remove(self.known.iter().position(|(known, _)| known.key == *key)?)?;
        Some(known)
    }

    /// Keeping costs a copy, which permutations that each come once should not pay for.
    pub(crate) fn is_worth_keeping(&mut self, key: &Key) -> bool {
        if self.met.len() >= MOST_REMEMBERED {
            self.met.clear();
        }
        let is_new = self.met.insert(FxBuildHasher.hash_one(key));
        !is_new || self.kept_in_vain < PATIENCE
    }

    pub(crate) fn keep(&mut self, known: Known, was_used: bool) {
        self.kept_in_vain = if was_used { 0 } else { self.kept_in_vain.saturating_add(1) };
        let bytes = known.preamble.bytes() + known.parser.as_ref().map_or(0, Paused::bytes);
        if bytes > self.most_bytes {
            return;
        }
        self.known.push_front((known, bytes));
        let mut total = 0;
        self.known.retain(|(_, bytes)| {
            total += bytes;
            total <= self.most_bytes
        });
    }
}
