//! Which inputs affect which outputs. PSV0 and the metadata hold the same tables, cut to different sizes.

use super::STREAMS;

/// One bit for each scalar of a signature: four times its row, plus its column.
pub type ScalarSet = u128;

/// Which scalars of one signature affect which of another.
#[derive(Clone, Default)]
pub struct DependencyTable {
    pub of_view_id: ScalarSet,
    /// For each source scalar, the scalars that it affects. Missing entries are empty.
    pub of_source: Vec<ScalarSet>,
}

#[derive(Clone, Default)]
pub struct Dependencies {
    pub inputs_to_outputs: [DependencyTable; STREAMS as usize],
    pub inputs_to_patch_or_primitive: DependencyTable,
    pub patch_to_outputs: DependencyTable,
}

/// Gives `push` the words of `set` that cover its first `scalars` bits.
fn push_set(mut set: ScalarSet, scalars: u32, push: &mut impl FnMut(u32)) {
    for _ in 0..scalars.div_ceil(32) {
        push(set as u32);
        set >>= 32;
    }
}

impl DependencyTable {
    /// Gives `push` the words of what the view affects, in a signature of this many scalars.
    pub fn push_of_view_id(&self, sinks: u32, push: &mut impl FnMut(u32)) {
        push_set(self.of_view_id, sinks, push);
    }

    /// Gives `push` the table's words, for signatures of these many scalars.
    #[inline(never)]
    pub fn push_of_sources(&self, sources: u32, sinks: u32, push: &mut impl FnMut(u32)) {
        for source in (0..sources as usize).take_while(|_| sinks > 0) {
            push_set(self.of_source.get(source).copied().unwrap_or(0), sinks, push);
        }
    }
}
