//! Choosing the registers of automatic bindings, as DXC does: engines hard-code its choices.

use std::collections::BTreeMap;

use dixel_ir::{Error, Result};
use dixel_spec::resource::{Binding, ResourceClass};
use rustc_hash::FxHashMap;

use super::UsedResource;
use crate::program::Program;

/// The registers that are taken in one space, as the last of each run by its first. Adjacent runs are joined.
#[derive(Default)]
struct Taken(BTreeMap<u32, u32>);

impl Taken {
    fn take(&mut self, binding: Binding) {
        let (mut first, mut last) = (binding.register(), binding.last_register());
        while let Some((&start, &end)) = self.0.range(..=last.saturating_add(1)).next_back()
            && end.saturating_add(1) >= first
        {
            self.0.remove(&start);
            (first, last) = (first.min(start), last.max(end));
        }
        self.0.insert(first, last);
    }

    /// The start of the first gap of `count` registers. An unbounded array goes after everything.
    fn first_fit(&self, count: u32) -> Option<u32> {
        let mut start = 0;
        for (&first, &last) in &self.0 {
            if count != Binding::UNBOUNDED && first - start >= count {
                return Some(start);
            }
            start = last.checked_add(1)?;
        }
        start.checked_add(if count == Binding::UNBOUNDED { 1 } else { count }).map(|_| start)
    }
}

/// Gives each automatic binding, in order, the first registers that the stated and the earlier ones leave free.
pub fn assign(program: &Program, resources: &mut [UsedResource]) -> Result<()> {
    let default_space = program.target.binding_space().or((!program.is_library()).then_some(0));
    let has_work = resources.iter().any(|resource| resource.record.binding.is_automatic());
    let Some(default_space) = default_space.filter(|_| has_work) else { return Ok(()) };

    let mut spaces = FxHashMap::<(ResourceClass, u32), Taken>::default();
    for UsedResource { record, .. } in resources.iter().filter(|resource| !resource.record.binding.is_automatic()) {
        spaces.entry((record.class, record.binding.space())).or_default().take(record.binding);
    }
    for UsedResource { source, record, .. } in resources.iter_mut().filter(|it| it.record.binding.is_automatic()) {
        let (stated, count) = (record.binding.space(), record.binding.count());
        let space = if stated == Binding::AUTOMATIC.space() { default_space } else { stated };
        let taken = spaces.entry((record.class, space)).or_default();
        let Some(register) = taken.first_fit(count) else {
            let message = format!(
                "space {space} has no free registers for `{}`; an unbounded array takes all that follow it",
                record.name
            );
            return Err(Error::new(message).at(program.ir.resources[source.index()].span));
        };
        record.binding = Binding::new(space, register).array(count);
        taken.take(record.binding);
    }
    Ok(())
}
