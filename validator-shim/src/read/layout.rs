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
    let mut numbers = Vec::with_capacity(8);
    let items = layout.strip_suffix(b"-").unwrap_or(layout).split(|&byte| byte == b'-');
    for item in items.filter(|_| !layout.is_empty()) {
        if matches!(item, b"e" | b"E" | [b'm', b':', b'e' | b'l' | b'm' | b'o' | b'w']) {
            continue;
        }
        let (&letter, fields) = item.split_first()?;
        numbers.clear();
        for field in fields.split(|&byte| byte == b':') {
            if field.is_empty() && !numbers.is_empty() {
                return None;
            }
            numbers.push(decimal(field)?);
        }
        let aligned = match (letter, &numbers[..]) {
            (b'n', widths) if !widths.contains(&0) => continue,
            (b'S', [_]) | (b'a', [0, 0, ..]) => continue,
            (b'p', [_, bits, aligned @ ..]) if *bits > 0 && bits.is_multiple_of(8) => aligned,
            (b'i' | b'f' | b'v' | b'a', [_, aligned @ ..]) => aligned,
            _ => return None,
        };
        // What the ABI demands, then perhaps what is preferred.
        if !(1..=2).contains(&aligned.len())
            || !aligned.is_sorted()
            || !aligned.iter().all(|bits| *bits >= 8 && bits.is_power_of_two())
        {
            return None;
        }
        if let b'i' | b'f' = letter {
            alignments.set(letter == b'f', numbers[0].into(), u64::from(aligned[0] / 8));
        }
    }
    Some(alignments)
}

fn decimal(digits: &[u8]) -> Option<u16> {
    let append = |number: u16, &digit: &u8| number.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)? as u16);
    digits.iter().try_fold(0, append)
}
