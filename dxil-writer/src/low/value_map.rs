//! A map from a few of a module's values, which needs no hashing and is emptied at once.

use super::Val;

pub struct ValueMap<T> {
    /// By value: where its entry would be. It is believed only if that entry is the value's.
    places: Vec<u32>,
    entries: Vec<(Val, T)>,
}

impl<T> Default for ValueMap<T> {
    fn default() -> Self {
        Self { places: Vec::new(), entries: Vec::new() }
    }
}

impl<T> ValueMap<T> {
    pub fn clear(&mut self) {
        self.entries.clear();
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Drops all but the first `len` entries. None of the others may hide one of those.
    pub fn truncate(&mut self, len: usize) {
        self.entries.truncate(len);
    }

    pub fn keys(&self) -> impl Iterator<Item = Val> {
        self.entries.iter().map(|&(key, _)| key)
    }

    #[inline]
    pub fn get(&self, key: Val) -> Option<&T> {
        let (known, item) = self.entries.get(*self.places.get(key.index())? as usize)?;
        (*known == key).then_some(item)
    }

    /// A key that is there already gets a new entry, which hides the old one.
    #[inline]
    pub fn insert(&mut self, key: Val, item: T) {
        if self.places.len() <= key.index() {
            self.grow(key);
        }
        self.places[key.index()] = self.entries.len() as u32;
        self.entries.push((key, item));
    }

    #[cold]
    fn grow(&mut self, key: Val) {
        self.places.resize(key.index() + 1, 0);
    }
}
