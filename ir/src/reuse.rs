//! Keeping a table's memory for the next compilation.

/// An empty list in the memory of this one. Its items may borrow from something else than these did.
pub fn emptied<T, U>(mut items: Vec<T>) -> Vec<U> {
    const { assert!(size_of::<T>() == size_of::<U>() && align_of::<T>() == align_of::<U>()) };
    items.clear();
    items.into_iter().filter_map(|_| None).collect()
}

#[test]
fn the_memory_stays() {
    let text = String::from("borrowed");
    let kept: Vec<&'static str> = emptied(vec![text.as_str(); 100]);
    assert!(kept.is_empty() && kept.capacity() >= 100);
}
