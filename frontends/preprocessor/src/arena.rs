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

pub struct Arena<I, T>(Vec<T>, PhantomData<I>);

impl<I, T> Default for Arena<I, T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<I, T: Clone> Clone for Arena<I, T> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }

    fn clone_from(&mut self, other: &Self) {
        self.0.clone_from(&other.0);
    }
}

impl<I: Id, T> Arena<I, T> {
    #[expect(clippy::len_without_is_empty, reason = "only its size is asked for")]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn reserve(&mut self, more: usize) {
        self.0.reserve(more);
    }

    pub fn emptied(mut self) -> Self {
        self.0.clear();
        self
    }

    #[inline]
    pub fn push(&mut self, item: T) -> I {
        self.0.push(item);
        I::at(self.0.len() - 1)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (I, &T)> {
        self.0.iter().enumerate().map(|(index, item)| (I::at(index), item))
    }

    /// A side table with a copy of `item` for each id.
    pub fn table<U: Clone>(&self, item: U) -> Arena<I, U> {
        Arena(vec![item; self.0.len()], PhantomData)
    }
}

impl<I: Id, T> std::ops::Index<I> for Arena<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        &self.0[id.index()]
    }
}

impl<I: Id, T> std::ops::IndexMut<I> for Arena<I, T> {
    #[inline]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id.index()]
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

    fn clone_from(&mut self, other: &Self) {
        self.0.clone_from(&other.0);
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
