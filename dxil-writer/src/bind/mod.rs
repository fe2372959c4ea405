//! Binding: gives each resource that survived the sweep its id and registers, and then expands each handle into the
//! calls that name them.
//!
//! It must follow the sweep, since an unused resource takes neither an id nor a register. With `Texture2D unused, used[4]`
//! and model 6.0:
//!
//! ```text
//! before:  %h = handle view(used), %i
//! after:   %h = call @dx.op.createHandle(class SRV, id 0, register %i, non-uniform false)
//! ```
//!
//! Afterwards no function holds an [`Op::Handle`](crate::low::Op::Handle), and no instruction changes again.

mod handles;
mod registers;
mod resources;
mod symbols;

use dixel_ir::Result;
use dixel_spec::{Coded, resource::ResourceClass};
pub use handles::adopt;
pub use resources::UsedResource;

use crate::{
    low::{Builder, Val, ValueMap, View},
    program::Program,
    resource_types::symbol_type,
};

/// What each call that gives a finished handle reaches.
pub type Views = ValueMap<View>;

/// Gives the used resources: constant buffers, samplers, SRVs, then UAVs. `views` is filled anew.
pub fn bind<'a>(
    program: &Program<'a>,
    functions: &[Val],
    b: &mut Builder,
    views: &mut Views,
) -> Result<Vec<UsedResource<'a>>> {
    views.clear();
    if b.live_views().next().is_none() {
        return Ok(Vec::new());
    }
    let mut resources = resources::number(program, b);
    registers::assign(program, &mut resources)?;
    resources::check(program, &resources)?;
    let counted_heap_handles = resources::find_counters(program, functions, &mut resources, b)?;

    let mut expander = handles::Expander::new(program, &mut resources, counted_heap_handles);
    for &function in functions {
        b.expand_handles(function, |b, handle| {
            let view = b.view(handle).unwrap_or_else(|| unreachable!("a handle has a view"));
            views.insert(handle, view);
            expander.expand(b, handle, view);
        });
    }
    // Of two structs with one name, the first to be made keeps it. So they go in the order of the metadata.
    for &class in ResourceClass::ALL {
        for used in resources.iter_mut().filter(|used| used.record.class == class) {
            used.symbol_type = symbol_type(b, program.target, &program.ir.resources[used.source.index()], used.ty);
        }
    }
    Ok(resources)
}
