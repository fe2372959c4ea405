//! Vectors with typed indices.

use std::marker::PhantomData;

/// A list that is nearly always short, and then needs no allocation.
pub type Few<T> = smallvec::SmallVec<[T; 4]>;

pub trait Id: Copy {
    fn at(index: usize) -> Self;
    fn index(self) -> usize;
}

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

pub(crate) use ids;

pub struct Arena<I, T>(Vec<T>, PhantomData<I>);

impl<I, T> Default for Arena<I, T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<I: Id, T> Arena<I, T> {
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
