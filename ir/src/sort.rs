//! Sorting with little code.

use std::collections::BinaryHeap;

/// Sorts in place. `sort_unstable` is faster on long lists, but adds up to 10 kB to a program for each type of item.
pub fn heap_sort<T: Ord>(items: &mut Vec<T>) {
    if !items.is_sorted() {
        *items = BinaryHeap::from(std::mem::take(items)).into_sorted_vec();
    }
}
