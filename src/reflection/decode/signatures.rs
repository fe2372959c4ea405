//! Signatures, as metadata has them.

use std::collections::HashMap;

use dixel_container::signature::system_value;
use dixel_spec::{Coded, resource::ComponentType};
use dixel_validator_shim::shader::{Element, Entry, Side};

use super::{Decoder, text};
use crate::reflection::SignatureEntry;

impl Decoder<'_> {
    /// Completes the rows that a signature part lists, or else lists them.
    pub(super) fn add_signature(&self, listed: &mut Vec<SignatureEntry>, entry: &Entry, side: Side) {
        let elements = entry.signature(side).iter().zip(0..);
        let rows = elements
            .flat_map(|(element, number)| (0..element.rows()).map(move |row| self.row(entry, element, number, row)));
        if self.is_separate {
            listed.extend(rows);
            listed.sort_by_key(|row| (row.stream, row.register.unwrap_or(u32::MAX)));
            return;
        }
        let key = |row: &SignatureEntry| (row.stream, row.semantic.to_ascii_uppercase(), row.index);
        let declared: HashMap<_, _> = rows.map(|row| (key(&row), row)).collect();
        for row in listed {
            if let Some(declared) = declared.get(&key(row)) {
                row.used_mask = declared.used_mask;
                row.element = declared.element;
            }
        }
    }

    fn row(&self, entry: &Entry, element: &Element, number: u32, row: u32) -> SignatureEntry {
        use ComponentType::*;
        let in_register = |mask: u32| (mask << element.first_column()) as u8;
        SignatureEntry {
            semantic: text(element.name),
            index: element.indices[row as usize],
            stream: element.stream,
            system_value: system_value(element.kind, entry.state.domain(), row as u8),
            component_type: match element.component {
                I1 => U32.name(),
                SnormF16 | UnormF16 | SnormF32 | UnormF32 => "unknown",
                plain => plain.name(),
            },
            is_minimum_precision: matches!(element.component, I16 | U16 | F16) && self.shader.has_minimum_precision(),
            register: element.start.map(|(first, _)| first + row),
            mask: in_register(element.mask()),
            used_mask: self.records_usage().then(|| in_register(element.usage_mask & element.mask())),
            element: Some(number),
        }
    }
}
