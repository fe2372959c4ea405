//! Vectors with typed indices, and lists that own no memory.

use std::marker::PhantomData;

/// A list that is nearly always short, and then needs no allocation.
pub type Few<T> = smallvec::SmallVec<[T; 4]>;

pub trait Id: Copy {
    fn at(index: usize) -> Self;
    fn index(self) -> usize;
}

#[macro_export]
macro_rules! ids {
    ($($name:ident)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u32);

        impl $crate::arena::Id for $name {
            fn at(index: usize) -> Self {
                Self(index as u32)
            }

            fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

pub use ids;

pub struct Arena<I, T> {
    items: Vec<T>,
    /// How many items [`Self::rewind_to`] has taken from an original.
    copied: usize,
    /// Those of them that may have changed since.
    changed: Vec<I>,
}

impl<I, T> From<Vec<T>> for Arena<I, T> {
    fn from(items: Vec<T>) -> Self {
        Self { items, copied: 0, changed: Vec::new() }
    }
}

impl<I, T> Default for Arena<I, T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<I, T: Clone> Clone for Arena<I, T> {
    fn clone(&self) -> Self {
        self.items.clone().into()
    }
}

impl<I: Id, T> Arena<I, T> {
    #[expect(clippy::len_without_is_empty, reason = "only its size is asked for")]
    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn reserve(&mut self, more: usize) {
        self.items.reserve(more);
    }

    pub fn emptied(mut self) -> Self {
        self.items.clear();
        self.items.into()
    }

    /// Becomes a copy of `original`. It must be empty, or have grown from a copy of the same that this method made.
    pub fn rewind_to(&mut self, original: &Self)
    where
        T: Clone,
    {
        self.items.truncate(self.copied);
        for id in self.changed.drain(..) {
            self.items[id.index()].clone_from(&original[id]);
        }
        self.items.extend_from_slice(&original.items[self.copied..]);
        self.copied = original.len();
    }

    #[inline]
    pub fn push(&mut self, item: T) -> I {
        self.items.push(item);
        I::at(self.items.len() - 1)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (I, &T)> {
        self.items.iter().enumerate().map(|(index, item)| (I::at(index), item))
    }

    /// A side table with a copy of `item` for each id.
    pub fn table<U: Clone>(&self, item: U) -> Arena<I, U> {
        vec![item; self.items.len()].into()
    }
}

impl<I: Id, T> std::ops::Index<I> for Arena<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        &self.items[id.index()]
    }
}

impl<I: Id, T> std::ops::IndexMut<I> for Arena<I, T> {
    #[inline]
    fn index_mut(&mut self, id: I) -> &mut T {
        if id.index() < self.copied && self.changed.last().is_none_or(|last| last.index() != id.index()) {
            std::hint::cold_path();
            self.changed.push(id);
        }
        &mut self.items[id.index()]
    }
}

/// A run of items in a [`Pool`].
#[derive(Clone, Copy, Debug)]
pub struct List<T> {
    start: u32,
    length: u32,
    item: PhantomData<T>,
}

impl<T> List<T> {
    pub const EMPTY: Self = Self { start: 0, length: 0, item: PhantomData };

    pub fn len(self) -> usize {
        self.length as usize
    }

    pub fn is_empty(self) -> bool {
        self.length == 0
    }
}

/// Many lists in one allocation.
pub struct Pool<T>(Vec<T>);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Clone> Clone for Pool<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: Copy> Pool<T> {
    /// The items of all its lists.
    #[expect(clippy::len_without_is_empty, reason = "only its size is asked for")]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn emptied(mut self) -> Self {
        self.0.clear();
        self
    }

    /// Becomes a copy of `original`. It must be empty, or have grown from a copy of the same.
    pub fn rewind_to(&mut self, original: &Self) {
        self.0.truncate(original.len());
        self.0.extend_from_slice(&original.0[self.0.len()..]);
    }

    #[inline]
    pub fn add(&mut self, items: &[T]) -> List<T> {
        let start = self.0.len() as u32;
        self.0.extend_from_slice(items);
        List { start, length: items.len() as u32, item: PhantomData }
    }
}

impl<T> std::ops::Index<List<T>> for Pool<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: List<T>) -> &[T] {
        &self.0[list.start as usize..][..list.length as usize]
    }
}

#[test]
fn rewinding_takes_back_changes_and_additions() {
    ids! { Number }
    let original = Arena::<Number, _>::from(vec![1, 2, 3]);
    let mut copy = Arena::default();
    for round in 0..3 {
        copy.rewind_to(&original);
        assert_eq!(copy.items, original.items);
        copy[Number::at(round)] = 0;
        let added = copy.push(4);
        copy[added] = 5;
    }
}
