//! Writing the facts down: in the module's metadata, and in the container's parts.

mod annotations;
mod entries;
mod metadata;
mod nodes;
mod parts;
mod reflection;

#[cfg(feature = "debug-info")]
pub use metadata::debug_metadata;
pub use metadata::{metadata, view_state};
pub use parts::parts;
pub use reflection::reflection_part;

use crate::{facts::EntryFacts, signature::Which};

/// A bit for each stream that a geometry shader has outputs in.
fn stream_mask(entry: &EntryFacts) -> u8 {
    entry.signatures[Which::Outputs].iter().fold(0, |mask, element| mask | 1 << element.stream).max(1)
}
