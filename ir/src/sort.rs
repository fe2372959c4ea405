//! Sorting with little code.

/// Sorts in place. `sort_unstable` is faster on long lists, but adds up to 10 kB to a program for each type of item.
pub fn heap_sort<T: Ord>(items: &mut [T]) {
    if insert_each(items) {
        return;
    }
    for parent in (0..items.len() / 2).rev() {
        sift_down(items, parent);
    }
    for last in (1..items.len()).rev() {
        items.swap(0, last);
        sift_down(&mut items[..last], 0);
    }
}

/// Sorts a list that is short or nearly in order, as most are. It gives up on any other, and says so.
fn insert_each<T: Ord>(items: &mut [T]) -> bool {
    let mut moves_left = 128;
    for end in 1..items.len() {
        let mut place = end;
        while place > 0 && items[place - 1] > items[place] {
            if moves_left == 0 {
                return false;
            }
            moves_left -= 1;
            items.swap(place - 1, place);
            place -= 1;
        }
    }
    true
}

#[inline(never)]
fn sift_down<T: Ord>(heap: &mut [T], mut parent: usize) {
    while 2 * parent + 1 < heap.len() {
        let left = 2 * parent + 1;
        let child = left + usize::from(heap.get(left + 1).is_some_and(|right| heap[left] < *right));
        if heap[parent] >= heap[child] {
            return;
        }
        heap.swap(parent, child);
        parent = child;
    }
}

#[test]
fn the_order_is_that_of_the_standard_sort() {
    for length in 0..100 {
        let mut ours = Vec::from_iter((0..length).map(|index| index * 37 % 23));
        let mut expected = ours.clone();
        heap_sort(&mut ours);
        expected.sort();
        assert_eq!(ours, expected);
    }
}
