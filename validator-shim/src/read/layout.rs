//! The data layout, of which DXIL needs only the alignments of numbers.

use super::Reader;
use crate::{
    bitstream::{Result, bail},
    module::Alignments,
};

impl Reader<'_> {
    pub(super) fn data_layout(&mut self) -> Result<()> {
        self.module.data_layout = self.text(0);
        let Some(alignments) = parse(&self.module[self.module.data_layout]) else {
            bail!("the data layout {} is malformed", self.module.quote(self.module.data_layout));
        };
        self.module.alignments = alignments;
        Ok(())
    }
}

fn parse(layout: &[u8]) -> Option<Alignments> {
    let mut alignments = Alignments::default();
    for item in str::from_utf8(layout).ok()?.split_terminator('-') {
        if matches!(item, "e" | "E" | "m:e" | "m:l" | "m:m" | "m:o" | "m:w") {
            continue;
        }
        let (letter, fields) = item.split_at_checked(1)?;
        let number =
            |(index, field): (usize, &str)| if (index, field) == (0, "") { Some(0) } else { field.parse().ok() };
        let numbers: Vec<u16> = fields.split(':').enumerate().map(number).collect::<Option<_>>()?;
        let aligned = match (letter, &numbers[..]) {
            ("n", widths) if !widths.contains(&0) => continue,
            ("S", [_]) | ("a", [0, 0, ..]) => continue,
            ("p", [_, bits, aligned @ ..]) if *bits > 0 && bits.is_multiple_of(8) => aligned,
            ("i" | "f" | "v" | "a", [_, aligned @ ..]) => aligned,
            _ => return None,
        };
        // What the ABI demands, then perhaps what is preferred.
        if !(1..=2).contains(&aligned.len())
            || !aligned.is_sorted()
            || !aligned.iter().all(|bits| *bits >= 8 && bits.is_power_of_two())
        {
            return None;
        }
        if let "i" | "f" = letter {
            alignments.set(letter == "f", numbers[0].into(), u64::from(aligned[0] / 8));
        }
    }
    Some(alignments)
}
