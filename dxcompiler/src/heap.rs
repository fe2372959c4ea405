//! Blocks that one compilation frees are kept for the next.
//!
//! The heap of Windows is slow, and gives large blocks back to the system, whose fresh pages cost more than filling
//! them. Every block here is still one of the system's, with its size rounded up, so any thread may free it at any time.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
    ptr::{self, NonNull},
};

/// Of every block that is kept, and the step between the smallest sizes.
const ALIGNMENT: usize = 16;
const LARGEST_BLOCK: usize = 4 << 20;
const MOST_KEPT_BYTES: usize = 16 << 20;

/// One of the sizes that blocks are rounded up to. There are four to each power of two.
#[derive(Clone, Copy, PartialEq)]
struct Class {
    index: usize,
    bytes: usize,
}

impl Class {
    const COUNT: usize = Self::rounding(LARGEST_BLOCK).index + 1;

    const fn rounding(bytes: usize) -> Self {
        let last_unit = (bytes - 1) / ALIGNMENT;
        let shift = (last_unit | 4).ilog2() as usize - 2;
        let steps = last_unit >> shift;
        Self { index: 4 * shift + steps, bytes: ((steps + 1) << shift) * ALIGNMENT }
    }

    /// `None` if such a block is left to the system.
    fn of(layout: Layout) -> Option<Self> {
        (layout.align() <= ALIGNMENT && layout.size() <= LARGEST_BLOCK).then(|| Self::rounding(layout.size()))
    }

    fn layout(self) -> Layout {
        // SAFETY: the alignment is a power of two, and the size is small.
        unsafe { Layout::from_size_align_unchecked(self.bytes, ALIGNMENT) }
    }
}

/// What a block holds while it is kept.
struct Spare {
    next: Option<NonNull<Spare>>,
    bytes: usize,
}

pub struct Spares {
    /// By class.
    lists: [Cell<Option<NonNull<Spare>>>; Class::COUNT],
    bytes: Cell<usize>,
    has_overflowed: Cell<bool>,
}

// SAFETY: the blocks belong to it alone, and the system frees them on any thread.
unsafe impl Send for Spares {}

thread_local! {
    /// The spares that are lent to this thread, or null.
    static LENT: Cell<*const Spares> = const { Cell::new(ptr::null()) };
}

impl Default for Spares {
    fn default() -> Self {
        Self { lists: [const { Cell::new(None) }; Class::COUNT], bytes: Cell::new(0), has_overflowed: Cell::new(false) }
    }
}

impl Spares {
    /// Runs `work` with this thread's blocks coming from here, and going here.
    pub fn lend<T>(&mut self, work: impl FnOnce() -> T) -> T {
        struct Restore(*const Spares);
        impl Drop for Restore {
            fn drop(&mut self) {
                LENT.set(self.0);
            }
        }
        let outer = Restore(LENT.replace(self));
        let outcome = work();
        drop(outer);
        // Sizes that are no longer asked for would otherwise take up the room for ever.
        if self.has_overflowed.get() {
            *self = Self::default();
        }
        outcome
    }

    fn with_lent<T>(work: impl FnOnce(&Self) -> Option<T>) -> Option<T> {
        // SAFETY: `lend` holds the spares for as long as the pointer is set, and only this thread sees it.
        work(unsafe { LENT.try_with(Cell::get).ok()?.as_ref() }?)
    }

    fn take(&self, class: Class) -> Option<*mut u8> {
        let block = self.lists[class.index].get()?;
        // SAFETY: `keep` wrote it, and nothing else has had the block since.
        self.lists[class.index].set(unsafe { block.as_ref() }.next);
        self.bytes.set(self.bytes.get() - class.bytes);
        Some(block.as_ptr().cast())
    }

    /// `None` if there is no room.
    ///
    /// # Safety
    ///
    /// The block is the system's, has the layout of the class, and is given up.
    unsafe fn keep(&self, block: *mut u8, class: Class) -> Option<()> {
        if self.bytes.get() + class.bytes > MOST_KEPT_BYTES {
            self.has_overflowed.set(true);
            return None;
        }
        let block = NonNull::new(block)?.cast();
        let next = self.lists[class.index].replace(Some(block));
        // SAFETY: the smallest class has room for it.
        unsafe { block.write(Spare { next, bytes: class.bytes }) };
        self.bytes.set(self.bytes.get() + class.bytes);
        Some(())
    }
}

impl Drop for Spares {
    fn drop(&mut self) {
        for list in &self.lists {
            while let Some(block) = list.get() {
                // SAFETY: as in `take`.
                let Spare { next, bytes } = unsafe { block.read() };
                list.set(next);
                // SAFETY: the system gave it out with this layout.
                unsafe { System.dealloc(block.as_ptr().cast(), Class::rounding(bytes).layout()) };
            }
        }
    }
}

/// glibc's heap keeps freed blocks by itself, so only Windows gets this one.
struct Heap;

#[cfg(windows)]
#[global_allocator]
static HEAP: Heap = Heap;

// SAFETY: a layout always has the same class, so each block is the system's, with that class's layout or else its own.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let class = Class::of(layout);
        let spare = class.and_then(|class| Spares::with_lent(|spares| spares.take(class)));
        // SAFETY: neither size is zero.
        spare.unwrap_or_else(|| unsafe { System.alloc(class.map_or(layout, Class::layout)) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the size is not zero, and a block that exists has that many bytes.
        unsafe {
            if Class::of(layout).is_none() {
                return System.alloc_zeroed(layout);
            }
            let block = self.alloc(layout);
            if !block.is_null() {
                block.write_bytes(0, layout.size());
            }
            block
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let class = Class::of(layout);
        // SAFETY: the caller gives up a block that `alloc` made for this layout.
        unsafe {
            if class.and_then(|class| Spares::with_lent(|spares| spares.keep(block, class))).is_none() {
                System.dealloc(block, class.map_or(layout, Class::layout));
            }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, old: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller promises that the block has the old layout, and that the size makes a valid one.
        unsafe {
            let new = Layout::from_size_align_unchecked(size, old.align());
            match (Class::of(old), Class::of(new)) {
                (None, None) => return System.realloc(block, old, size),
                (before, after) if before == after => return block,
                _ => {}
            }
            let moved = self.alloc(new);
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, old.size().min(size));
                self.dealloc(block, old);
            }
            moved
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bytes(size: usize) -> Layout {
        Layout::from_size_align(size, 8).unwrap()
    }

    #[test]
    fn classes_follow_each_other_and_hold_their_sizes() {
        let mut last = Class::rounding(1);
        assert!(last.index == 0 && last.bytes >= size_of::<Spare>());
        for size in 2..=LARGEST_BLOCK {
            let class = Class::rounding(size);
            assert!(if size <= last.bytes { class == last } else { class.index == last.index + 1 }, "{size}");
            assert!((size..size + size / 4 + ALIGNMENT).contains(&class.bytes), "{size}");
            last = class;
        }
    }

    #[test]
    fn a_block_comes_back_and_keeps_its_contents_as_it_grows() {
        let mut spares = Spares::default();
        // SAFETY: each block is used within its size, and freed with its layout.
        unsafe {
            let first = spares.lend(|| Heap.alloc(bytes(100)));
            first.write_bytes(7, 100);
            spares.lend(|| Heap.dealloc(first, bytes(100)));
            let again = spares.lend(|| Heap.alloc_zeroed(bytes(99)));
            assert!(again == first && again.add(98).read() == 0);
            again.write(5);
            let grown = spares.lend(|| Heap.realloc(again, bytes(99), LARGEST_BLOCK + 1));
            assert_eq!((grown.read(), spares.bytes.get()), (5, Class::rounding(99).bytes));
            Heap.dealloc(grown, bytes(LARGEST_BLOCK + 1));
        }
    }

    #[test]
    fn too_many_are_all_given_back() {
        let (mut spares, largest) = (Spares::default(), bytes(LARGEST_BLOCK));
        // SAFETY: each block is freed with its layout.
        spares.lend(|| unsafe { [(); 5].map(|()| Heap.alloc(largest)).map(|block| Heap.dealloc(block, largest)) });
        assert_eq!(spares.bytes.get(), 0);
    }
}
