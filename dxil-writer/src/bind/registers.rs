//! Choosing the registers of automatic bindings, as DXC does: engines hard-code its choices.

use dixel_ir::{Code, Error, Result, heap_sort};
use dixel_spec::resource::{Binding, ResourceClass};

use super::UsedResource;
use crate::program::Program;

type Space = (ResourceClass, u32);

/// The runs of registers that are taken, in order, each as its first and last. Adjacent ones are joined.
struct Taken(Vec<(Space, u32, u32)>);

impl Taken {
    fn new(mut runs: Vec<(Space, u32, u32)>) -> Self {
        heap_sort(&mut runs);
        runs.dedup_by(|(space, first, last), (earlier_space, _, end)| {
            let touches = space == earlier_space && *first <= end.saturating_add(1);
            *end = if touches { (*end).max(*last) } else { *end };
            touches
        });
        Self(runs)
    }

    /// Takes the first gap of `count` registers. An unbounded array goes after everything.
    fn take(&mut self, space: Space, count: u32) -> Option<Binding> {
        let (runs, mut start) = (&mut self.0, 0);
        let mut index = runs.partition_point(|run| run.0 < space);
        while let Some(&(_, first, last)) = runs.get(index).filter(|run| run.0 == space)
            && (count == Binding::UNBOUNDED || first - start < count)
        {
            (index, start) = (index + 1, last.checked_add(1)?);
        }
        start.checked_add(if count == Binding::UNBOUNDED { 1 } else { count })?;
        let binding = Binding::new(space.1, start).array(count);
        match start {
            0 => runs.insert(index, (space, 0, binding.last_register())),
            _ => {
                index -= 1;
                runs[index].2 = binding.last_register();
            }
        }
        if runs.get(index + 1).is_some_and(|&(next, first, _)| next == space && first - 1 == runs[index].2) {
            runs[index].2 = runs.remove(index + 1).2;
        }
        Some(binding)
    }
}

/// Gives each automatic binding, in order, the first registers that the stated and the earlier ones leave free.
pub fn assign(program: &Program, resources: &mut [UsedResource]) -> Result<()> {
    let default_space = program.target.binding_space().or((!program.is_library()).then_some(0));
    let has_work = resources.iter().any(|resource| resource.record.binding.is_automatic());
    let Some(default_space) = default_space.filter(|_| has_work) else { return Ok(()) };

    let stated = resources.iter().map(|resource| resource.record).filter(|record| !record.binding.is_automatic());
    let mut runs = Vec::with_capacity(resources.len());
    runs.extend(stated.map(|it| ((it.class, it.binding.space()), it.binding.register(), it.binding.last_register())));
    runs.extend(
        program
            .ir
            .reserved_registers
            .iter()
            .map(|&(class, it)| ((class, it.space()), it.register(), it.last_register())),
    );
    let mut taken = Taken::new(runs);
    for UsedResource { source, record, .. } in resources.iter_mut().filter(|it| it.record.binding.is_automatic()) {
        let (stated, count) = (record.binding.space(), record.binding.count());
        let space = if stated == Binding::AUTOMATIC.space() { default_space } else { stated };
        let Some(binding) = taken.take((record.class, space), count) else {
            let message = format!(
                "space {space} has no free registers for `{}`; an unbounded array takes all that follow it",
                record.name
            );
            return Err(Error::of(Code::Resource, message).at(program.ir.resources[source.index()].span));
        };
        record.binding = binding;
    }
    Ok(())
}
