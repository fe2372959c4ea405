//! The globals through which a library reaches its resources. DXC's linker joins those that have one name.

use dixel_ir::{Description, Set};

use super::UsedResource;
use crate::{
    low::{AddressSpace, Module, Val},
    program::Program,
    resource_types::{Form, array_type, symbol_type},
};

#[derive(Default)]
pub struct Symbols {
    /// The names of the module's functions and globals, from the first time that a resource asks for one.
    taken: Option<Set<String>>,
}

impl Symbols {
    pub fn declare(&mut self, module: &mut Module, program: &Program, used: &UsedResource, holds_handles: bool) -> Val {
        let resource = &program.ir.resources[used.source.index()];
        let (wanted, is_legacy) = match &resource.description {
            Some(description @ Description::Declared { symbol, .. }) => {
                (symbol.as_deref(), Form::of(used.ty.kind, program.target).changes(description.fields("")))
            }
            _ => (None, false),
        };
        // When DXC gives a buffer the host's layout, it makes a new global of that type, whatever the model.
        let ty = if holds_handles && !is_legacy {
            let handle = module.types.handle();
            array_type(module, handle, resource, used.ty.kind)
        } else {
            symbol_type(module, program.target, resource, used.ty)
        };
        let wanted = wanted.map(|symbol| {
            let mark = if symbol.starts_with('?') { "\u{1}" } else { "" };
            format!("{mark}{symbol}{}", if is_legacy { "_legacy" } else { "" })
        });
        let name = match wanted.filter(|symbol| self.take(module, symbol)) {
            Some(symbol) => module.symbols.join(&[&symbol]),
            None => module.symbols.format(format_args!("\u{1}?{}@@3U{}@@A", resource.name, used.source.index())),
        };
        module.add_global(name, ty, AddressSpace::Default, None)
    }

    /// Whether the symbol was free. A constant buffer's is its bare name, which a shader or another buffer may have.
    fn take(&mut self, module: &Module, symbol: &str) -> bool {
        let taken = self.taken.get_or_insert_with(|| {
            let names = module.functions.iter().map(|it| it.name).chain(module.globals.iter().map(|it| it.name));
            names.map(|name| module.symbols[name].to_owned()).collect()
        });
        !symbol.starts_with("dx.") && taken.insert(symbol.to_owned())
    }
}
