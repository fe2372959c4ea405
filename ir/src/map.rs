//! Hash maps with little code.

use std::{
    borrow::Borrow,
    hash::{BuildHasher, Hash},
};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// A map in the order of insertion. `HashMap` adds 2 kB to a program for each type of entry, whereas these share one table.
#[derive(Clone, Debug)]
pub struct Map<K, V> {
    entries: Vec<(K, V)>,
    slots: Slots,
}

/// Finds the entries of a list that is kept elsewhere, by their hashes.
#[derive(Clone, Debug, Default)]
pub struct Slots {
    /// By position.
    hashes: Vec<u32>,
    /// A bit for each hash there has been, which tells most new keys at once.
    filter: u64,
    /// The positions of all entries, once there are more than [`FEW`].
    table: HashTable<u32>,
}

/// Looking through this many hashes costs less than keeping a table.
const FEW: usize = 24;

/// The table takes some bits of a hash from each end.
#[inline]
pub fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[inline]
fn filter_bit(hash: u32) -> u64 {
    1 << (hash >> 26)
}

impl Slots {
    /// The position of a key's entry, or else the key's hash.
    #[inline]
    pub fn find<Q: Hash + ?Sized>(&self, key: &Q, is_at: impl Fn(usize) -> bool) -> Result<usize, u32> {
        let hash = FxBuildHasher.hash_one(key) as u32;
        self.find_hashed(hash, &is_at).ok_or(hash)
    }

    #[inline]
    pub fn find_hashed(&self, hash: u32, is_at: &dyn Fn(usize) -> bool) -> Option<usize> {
        if self.filter & filter_bit(hash) == 0 { None } else { self.search(hash, is_at) }
    }

    #[inline(never)]
    fn search(&self, hash: u32, is_at: &dyn Fn(usize) -> bool) -> Option<usize> {
        if self.hashes.len() <= FEW {
            return (0..self.hashes.len()).rfind(|&position| self.hashes[position] == hash && is_at(position));
        }
        self.table.find(widened(hash), |&position| is_at(position as usize)).map(|&position| position as usize)
    }

    /// Adds the hash of the list's next entry.
    #[inline(never)]
    pub fn push(&mut self, hash: u32) {
        self.hashes.push(hash);
        self.filter |= filter_bit(hash);
        if self.hashes.len() > FEW {
            self.fill_table();
        }
    }

    #[inline(never)]
    #[cold]
    fn fill_table(&mut self) {
        let hash_at = |&position: &u32| widened(self.hashes[position as usize]);
        for position in self.table.len() as u32..self.hashes.len() as u32 {
            self.table.insert_unique(hash_at(&position), position, hash_at);
        }
    }

    #[inline(never)]
    pub fn clear(&mut self) {
        self.hashes.clear();
        self.filter = 0;
        self.table.clear();
    }

    #[inline(never)]
    pub fn truncate(&mut self, len: usize) {
        self.hashes.truncate(len);
        self.table.retain(|&mut position| (position as usize) < len);
    }
}

impl<K, V> Default for Map<K, V> {
    fn default() -> Self {
        Self { entries: Vec::new(), slots: Slots::default() }
    }
}

impl<K: Hash + Eq, V> Map<K, V> {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn clear(&mut self) {
        if !self.is_empty() {
            self.entries.clear();
            self.slots.clear();
        }
    }

    /// The position of a key's entry, or else the key's hash.
    fn find<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> Result<usize, u32>
    where
        K: Borrow<Q>,
    {
        self.slots.find(key, |position| self.entries.get(position).is_some_and(|entry| entry.0.borrow() == key))
    }

    pub fn get<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        Some(&self.entries.get(self.find(key).ok()?)?.1)
    }

    pub fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        let position = self.find(key).ok()?;
        Some(&mut self.entries.get_mut(position)?.1)
    }

    pub fn contains_key<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.find(key).is_ok()
    }

    /// Gives the value that the key had.
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        match self.find(&key) {
            Ok(position) => Some(std::mem::replace(&mut self.entries[position].1, value)),
            Err(hash) => {
                self.slots.push(hash);
                self.entries.push((key, value));
                None
            }
        }
    }

    pub fn get_or_insert_with(&mut self, key: K, value: impl FnOnce() -> V) -> &mut V {
        let position = self.find(&key).unwrap_or_else(|hash| {
            self.entries.push((key, value()));
            self.slots.push(hash);
            self.entries.len() - 1
        });
        &mut self.entries[position].1
    }

    pub fn retain(&mut self, mut is_kept: impl FnMut(&K, &V) -> bool) {
        if !self.entries.iter().all(|(key, value)| is_kept(key, value)) {
            let entries = std::mem::take(self).entries;
            self.extend(entries.into_iter().filter(|(key, value)| is_kept(key, value)));
        }
    }

    pub fn extend(&mut self, entries: impl IntoIterator<Item = (K, V)>) {
        for (key, value) in entries {
            self.insert(key, value);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &(K, V)> {
        self.entries.iter()
    }
}

/// The set that goes with [`Map`].
#[derive(Clone, Debug)]
pub struct Set<K>(Map<K, ()>);

impl<K> Default for Set<K> {
    fn default() -> Self {
        Self(Map::default())
    }
}

impl<K: Hash + Eq> Set<K> {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn contains<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.0.contains_key(key)
    }

    pub fn extend(&mut self, keys: impl IntoIterator<Item = K>) {
        self.0.extend(keys.into_iter().map(|key| (key, ())));
    }

    pub fn iter(&self) -> impl Iterator<Item = &K> {
        self.0.iter().map(|(key, ())| key)
    }

    /// Whether the key is new.
    pub fn insert(&mut self, key: K) -> bool {
        self.0.insert(key, ()).is_none()
    }
}

impl<K: Hash + Eq> FromIterator<K> for Set<K> {
    fn from_iter<I: IntoIterator<Item = K>>(keys: I) -> Self {
        let mut set = Self::default();
        set.extend(keys);
        set
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slots_find_what_is_left_after_a_cut() {
        for kept in [0, 1, FEW, FEW + 1, 3 * FEW] {
            let mut slots = Slots::default();
            (0..4 * FEW as u32).for_each(|hash| slots.push(hash));
            slots.truncate(kept);
            for added in 0..2 * FEW {
                let find = |hash: usize| slots.find_hashed(hash as u32, &|at| slots.hashes[at] == hash as u32);
                assert!((0..4 * FEW).all(|hash| find(hash) == (hash < kept).then_some(hash)));
                assert!((0..added).all(|index| find(1000 + index) == Some(kept + index)));
                slots.push(1000 + added as u32);
            }
        }
    }

    #[test]
    fn keeps_the_last_value_of_each_key_in_the_order_of_the_first() {
        let mut map = Map::default();
        for number in 0..3000 {
            assert_eq!(map.insert(number % 1000, number), (number >= 1000).then(|| number - 1000));
        }
        assert!(map.iter().copied().eq((0..1000).zip(2000..)));
        assert_eq!((map.get(&7), map.get(&1000)), (Some(&2007), None));
        map.retain(|key, _| key % 2 == 1);
        assert_eq!((map.len(), map.get(&7), map.get(&8)), (500, Some(&2007), None));
        map.clear();
        assert_eq!(*map.get_or_insert_with(7, || 1), 1);
        assert_eq!(*map.get_or_insert_with(7, || 2), 1);
    }
}
