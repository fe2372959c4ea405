//! The part of reflection that lies in bitcode.

mod instructions;
mod resources;
mod signatures;
mod state;
mod variables;

use std::collections::HashMap;

use dixel_container::reflection::Records;
use dixel_spec::triple::ValidatorVersion;
use dixel_validator_shim::{
    Fault,
    module::Module,
    read::read,
    shader::{Entry, Shader, Side, Source},
    shapes::Shapes,
};

use super::{Export, Reflection};
use crate::{Code, Error};

type Result<T> = std::result::Result<T, Fault>;

/// A module, and what has been read of it.
struct Decoder<'a> {
    module: &'a Module,
    source: &'a Source<'a>,
    shader: &'a Shader<'a>,
    shapes: Shapes,
    /// Whether the module comes with no parts around it.
    is_separate: bool,
}

pub fn decode(records: Records) -> crate::Result<Reflection> {
    let unreadable =
        |cause: &str| Error::of(Code::Container, format_args!("its reflection data cannot be read: {cause}"));
    let module = &read(records.bitcode).map_err(|cause| unreadable(&cause.to_string()))?;
    let shader = &Shader::read(module).map_err(|fault| unreadable(fault.message()))?;
    let decoder = Decoder {
        module,
        source: &Source::new(module),
        shader,
        shapes: Shapes::new(module, shader),
        is_separate: records.pipeline.is_none(),
    };
    let mut reflection = Reflection::of_records(records);
    decoder.add_to(&mut reflection).map_err(|fault| unreadable(fault.message()))?;
    Ok(reflection)
}

impl Decoder<'_> {
    fn add_to(&self, reflection: &mut Reflection) -> Result<()> {
        if let Some(identity) = self.source.named("llvm.ident").next() {
            let [name] = identity.fields()?;
            reflection.creator = Some(text(name.text()?));
        }
        if self.is_separate {
            reflection.features = self.shader.flags.features();
        }
        reflection.instructions = self.instructions()?;
        self.add_resources(reflection)?;
        match &self.shader.entries[..] {
            [entry] if !self.shader.is_library() => self.add_entry(reflection, entry),
            entries => self.add_to_exports(&mut reflection.exports, entries),
        }
    }

    fn add_entry(&self, reflection: &mut Reflection, entry: &Entry) -> Result<()> {
        reflection.entry_point.get_or_insert_with(|| text(entry.name));
        reflection.threads = reflection.threads.or(state::grid(entry.threads));
        reflection.state = self.state(entry)?;
        self.add_signature(&mut reflection.inputs, entry, Side::Input);
        self.add_signature(&mut reflection.outputs, entry, Side::Output);
        self.add_signature(&mut reflection.patch_or_primitive, entry, Side::PatchOrPrimitive);
        Ok(())
    }

    fn add_to_exports(&self, exports: &mut [Export], entries: &[Entry]) -> Result<()> {
        let symbol = |entry: &Entry| &self.module[self.module[entry.function].name];
        let mut by_symbol: HashMap<_, _> = entries.iter().map(|entry| (symbol(entry), entry)).collect();
        for export in exports {
            if let Some(entry) = by_symbol.remove(export.symbol.as_bytes()) {
                export.threads = state::grid(entry.threads);
                export.state = self.state(entry)?;
            }
        }
        Ok(())
    }

    /// Whether the metadata says which variables and components are used. DXC's reflection part has version 0.0.
    fn records_usage(&self) -> bool {
        self.shader.follows(ValidatorVersion::V1_5) || self.shader.validator == [0, 0]
    }

    fn malformed(&self, what: &'static str, cause: &str) -> Fault {
        self.source.node(None, what).malformed(cause)
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
