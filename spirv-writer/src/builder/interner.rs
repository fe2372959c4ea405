//! A map whose keys are lists of words.

use std::hash::BuildHasher;

use dixel_ir::Run;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// A key is built in place, at the end of the pool, so that looking one up allocates nothing.
pub struct Interner<T> {
    pool: Vec<u32>,
    /// Where the latest key starts, until it is inserted.
    key_start: usize,
    entries: HashTable<(Run, T)>,
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self { pool: Vec::new(), key_start: 0, entries: HashTable::new() }
    }
}

impl<T: Copy> Interner<T> {
    pub fn clear(&mut self) {
        self.pool.clear();
        self.key_start = 0;
        self.entries.clear();
    }

    pub fn find(&mut self, key: impl IntoIterator<Item = u32>) -> Option<T> {
        self.pool.truncate(self.key_start);
        self.pool.extend(key);
        let key = &self.pool[self.key_start..];
        let entry = self.entries.find(FxBuildHasher.hash_one(key), |(run, _)| self.pool[run.range()] == *key);
        entry.map(|&(_, value)| value)
    }

    /// Gives a value to the key that was last looked for, in place of any other.
    pub fn insert(&mut self, value: T) {
        let Self { pool, key_start, entries } = self;
        let key = Run::between(*key_start, pool.len());
        let hash = |run: Run| FxBuildHasher.hash_one(&pool[run.range()]);
        let is_same = |(run, _): &(Run, T)| pool[run.range()] == pool[key.range()];
        entries.entry(hash(key), is_same, |&(run, _)| hash(run)).insert((key, value));
        *key_start = pool.len();
    }
}
