//! SPIR-V to dixel's IR.
//!
//! [`module`] indexes the declarations, and [`outline`] the functions. [`reader`] then translates what an entry point
//! reaches: [`flow`] turns blocks into regions, and [`code`] turns instructions into operations. Pointers and descriptors
//! stay symbolic until they are used, since Direct3D has a different thing behind each storage class.
//!
//! This crate is internal to `dixel` and promises no stable API.

mod aliases;
mod annotations;
mod binary;
mod buffers;
mod calls;
mod code;
mod constants;
mod debug;
mod descriptors;
mod ending;
mod entry;
mod flow;
mod interface;
mod lending;
pub mod limits;
mod modes;
mod module;
mod options;
mod outline;
mod overrides;
mod pointers;
mod reach;
mod reader;
mod records;
mod reflection;
mod tables;
mod tessellation;
mod types;
mod variables;
mod vulkan;

use std::mem::take;

use dixel_ir::{
    Code, Location, Module, Result, Span,
    stack::{self, Attempt, Stack},
};
use dixel_spec::triple::{Stage, Target};
pub use interface::Neighbour;
pub use module::stage_of;
pub use options::{Options, Tokens};
pub use overrides::Overrides;
use reader::Reader;

/// Something that Direct3D has no use for has been left out.
pub struct Warning {
    pub message: &'static str,
    pub span: Span,
    /// If the module says where its instructions come from.
    pub location: Option<Location>,
}

/// The largest tables of a translation. The next reuses them, since allocating is much of a small shader's time.
#[derive(Default)]
pub struct Buffers {
    words: Vec<u32>,
    module: Option<module::Module<'static>>,
    reader: reader::Tables,
    /// Where the next module goes.
    place: Option<Module>,
}

impl Buffers {
    /// Adds the memory of a translated module that is no longer needed.
    pub fn take_back(&mut self, mut spent: Module) {
        self.reader.builder.exchange(&mut spent);
        self.place = Some(spent);
    }
}

/// The words of a file, in either byte order.
pub fn words(bytes: &[u8]) -> Result<Vec<u32>> {
    binary::read_words(bytes, &mut Vec::new()).map(<[u32]>::to_vec)
}

/// As [`translate`], from the bytes of a file.
pub fn translate_file(
    bytes: &[u8],
    target: Target,
    options: &Options,
    buffers: &mut Buffers,
) -> Result<(Module, Vec<Warning>)> {
    let mut copy = take(&mut buffers.words);
    let translated = binary::read_words(bytes, &mut copy).and_then(|words| translate(words, target, options, buffers));
    buffers.words = copy;
    translated
}

/// Translates the entry point for the target's stage. A library gets every entry point, unless one is named.
pub fn translate(
    words: &[u32],
    target: Target,
    options: &Options,
    buffers: &mut Buffers,
) -> Result<(Module, Vec<Warning>)> {
    stack::with_enough(|stack| {
        let mut is_too_deep = false;
        let mut attempt = || {
            let mut module = buffers.module.take().unwrap_or_default();
            module.read(words, options)?;
            let mut reader = Reader::new(&module, target, options, stack, &mut buffers.reader);
            let chosen = module.choose(options.entry_point, target.stage())?;
            let outcome = chosen.iter().try_for_each(|entry| reader.entry_point(entry));
            is_too_deep = reader.is_at_deepest_call();
            outcome.map_err(|error| reader.explain(error))?;
            let mut translated = buffers.place.take().unwrap_or_else(Module::empty);
            let warnings = reader.finish(&mut translated)?;
            buffers.module = Some(module.emptied());
            Ok((translated, warnings))
        };
        let outcome = attempt();
        Attempt { outcome, is_too_deep }
    })
}

/// What the stage of a module that lies beside `stage` in a pipeline says of their boundary.
pub fn neighbour(words: &[u32], target: Target, options: &Options) -> Result<Neighbour> {
    let mut module = module::Module::default();
    module.read(words, options)?;
    let Some(entry) = adjacent(target.stage()).iter().find_map(|&it| module.entries.iter().find(|own| own.stage == it))
    else {
        let message = format_args!("it has no shader that comes right before or after a {} shader", target.stage());
        return Err(dixel_ir::Error::of(Code::EntryPoint, message));
    };
    let mut tables = reader::Tables::default();
    let mut reader = Reader::new(&module, target, options, Stack::Callers, &mut tables);
    reader.describe_boundary(entry).map_err(|error| reader.explain(error))
}

/// The stages that can lie beside one, those that tell it most first.
fn adjacent(stage: Stage) -> &'static [Stage] {
    use Stage::*;
    match stage {
        Vertex => &[Hull, Geometry, Pixel],
        Hull => &[Domain, Vertex],
        Domain => &[Hull, Geometry, Pixel],
        Geometry => &[Pixel, Domain, Vertex],
        Pixel => &[Geometry, Domain, Vertex, Mesh],
        Mesh => &[Pixel, Amplification],
        Amplification => &[Mesh],
        _ => &[],
    }
}
