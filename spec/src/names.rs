//! Columns of texts and of lists, for tables.

/// `N` texts in one. A table of `&str` would cost a program 40 more bytes a row, and a relocation when it starts.
pub struct Names<const N: usize> {
    lines: &'static str,
    starts: [u16; N],
    lengths: [u8; N],
}

impl<const N: usize> Names<N> {
    /// Each name ends in a line feed.
    pub const fn new(lines: &'static str) -> Self {
        assert!(lines.len() <= u16::MAX as usize);
        let (mut starts, mut lengths) = ([0; N], [0; N]);
        let (mut row, mut position) = (0, 0);
        while row < N {
            starts[row] = position as u16;
            while lines.as_bytes()[position] != b'\n' {
                lengths[row] += 1;
                position += 1;
            }
            position += 1;
            row += 1;
        }
        assert!(position == lines.len());
        Self { lines, starts, lengths }
    }

    pub fn get(&self, row: usize) -> &'static str {
        let start = usize::from(self.starts[row]);
        &self.lines[start..start + usize::from(self.lengths[row])]
    }
}

/// `N` lists in one, with `ITEMS` items in all, for the same reason.
pub struct Lists<T, const N: usize, const ITEMS: usize> {
    items: [T; ITEMS],
    starts: [u16; N],
    lengths: [u8; N],
}

/// How many items the lists have together.
pub const fn item_count<T>(lists: &[&[T]]) -> usize {
    let (mut count, mut row) = (0, 0);
    while row < lists.len() {
        count += lists[row].len();
        row += 1;
    }
    count
}

impl<T: Copy, const N: usize, const ITEMS: usize> Lists<T, N, ITEMS> {
    /// `filler` is any item. None of it is left.
    pub const fn new(lists: &[&[T]; N], filler: T) -> Self {
        assert!(ITEMS == item_count(lists) && ITEMS <= u16::MAX as usize);
        let (mut items, mut starts, mut lengths) = ([filler; ITEMS], [0; N], [0; N]);
        let (mut row, mut start) = (0, 0);
        while row < N {
            let list = lists[row];
            items.split_at_mut(start).1.split_at_mut(list.len()).0.copy_from_slice(list);
            starts[row] = start as u16;
            lengths[row] = list.len() as u8;
            start += list.len();
            row += 1;
        }
        Self { items, starts, lengths }
    }

    #[inline]
    pub fn get(&self, row: usize) -> &[T] {
        let start = usize::from(self.starts[row]);
        &self.items[start..start + usize::from(self.lengths[row])]
    }
}
