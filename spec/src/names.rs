//! A column of text for a table.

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
