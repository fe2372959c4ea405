//! Taking a function from another module, with all that it reaches.
//!
//! That module has been verified, so its instructions are copied with new ids and not checked again.

mod code;
mod declarations;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Builder;
use crate::{
    Code, Contents, Error, Function, FunctionData, GlobalId, Module, Operand, Resource, ResourceId, Result, SourceMap,
    Span, Type, bail, ensure, source::SourceId, value::Maker,
};

/// What has been taken from each module so far.
pub type Included = FxHashMap<Maker, Images>;

/// What stands in this module for the parts of another.
#[derive(Clone, Debug, Default)]
pub struct Images {
    types: FxHashMap<Type, Type>,
    /// Of all but instructions and literals.
    operands: FxHashMap<Operand, Operand>,
    /// The other module's own source, and then those that it has included.
    sources: Option<(Option<SourceId>, Vec<SourceId>)>,
}

/// One call of [`Builder::include`]. Until it is sure to succeed, it only appends to the builder's tables.
struct Inclusion<'a> {
    ours: &'a mut Contents,
    theirs: &'a Contents,
    images: Images,
    /// Resources of ours, as they are to be once they have what only the other module states.
    completed: Vec<(ResourceId, Resource)>,
    /// Variables of ours, and the initializers that they are to have.
    initialized: Vec<(GlobalId, Function)>,
}

/// Functions of other modules.
impl Builder {
    /// Takes a function from another module, such as one of HLSL or WGSL, with all that it reaches. As a function is
    /// begun, this is done outside functions. Including one again gives the same [`Function`].
    ///
    /// An overload is named with its parameters, as in `shade(f32x3, $Light)`.
    ///
    /// Structs, resources, global variables and constants are merged by name with those that this module has. If the
    /// two differ, that is an error with [`Code::Conflict`]. A resource needs its registers on one side only. The
    /// first values of private variables are given at the start of each entry point.
    pub fn include(&mut self, module: &Module, name: &str) -> Result<Function> {
        self.check_outside_function()?;
        let theirs = &module.0;
        if theirs.vulkan().is_some_and(|it| it.descriptors.iter().next().is_some() || !it.constant_ids.is_empty()) {
            let message = "this module was translated for Vulkan, and its resources would lose what only Vulkan knows";
            return self.placed(Err(crate::Error::of(Code::Unsupported, message)));
        }
        let root = self.placed(find(theirs, name))?;
        let before = Lengths::of(&self.contents);
        let images = self.included.get(&theirs.maker).cloned().unwrap_or_default();
        let mut inclusion =
            Inclusion { ours: &mut self.contents, theirs, images, completed: Vec::new(), initialized: Vec::new() };
        match inclusion.take(root) {
            Ok(function) => {
                self.included.insert(theirs.maker, inclusion.commit());
                self.expect_initializers();
                Ok(function)
            }
            Err(error) => {
                let error = error.at(self.span).located(&|span| self.contents.location(span));
                before.restore(&mut self.contents);
                Err(error)
            }
        }
    }
}

/// As in `shade(f32x3, $Light)`.
fn spelled(contents: &Contents, function: &FunctionData) -> String {
    let parameters: Vec<_> = function.parameters.iter().map(|&ty| contents.types.display(ty)).collect();
    format!("{}({})", function.name, parameters.join(", "))
}

fn find(contents: &Contents, wanted: &str) -> Result<Function> {
    let name = wanted.split_once('(').map_or(wanted, |(name, _)| name);
    let named = || contents.functions.iter().enumerate().filter(|(_, function)| function.name == name);
    let is_spelled = |function| spelled(contents, function).replace(' ', "") == wanted.replace(' ', "");
    let mut fitting = named().filter(|&(_, function)| name == wanted || is_spelled(function));
    if let (Some((index, _)), None) = (fitting.next(), fitting.next()) {
        return Ok(Function::at(index));
    }
    let overloads: Vec<_> = named().map(|(_, function)| format!("`{}`", spelled(contents, function))).collect();
    if overloads.is_empty() {
        bail!(Undeclared, "the included module has no function `{name}`");
    }
    bail!(Undeclared, "`{wanted}` does not name just one of {}", overloads.join(", "))
}

impl Inclusion<'_> {
    fn take(&mut self, root: Function) -> Result<Function> {
        if let Some((ours, theirs)) = self.ours.denormals.zip(self.theirs.denormals) {
            ensure!(ours == theirs, Conflict, "denormals are {ours:?} here, but {theirs:?} in the included module");
        }
        self.take_sources()?;
        let code::Reached { functions, variables, insts, operands } = self.reached(root);
        // The caller's own code comes next.
        const SPARE: usize = 64;
        self.ours.insts.reserve(insts + SPARE);
        self.ours.spans.reserve(insts + SPARE);
        self.ours.operands.reserve(operands + 2 * SPARE);
        self.ours.functions.reserve(functions.len() + 1);
        self.images.operands.reserve(2 * functions.len());
        functions.into_iter().try_for_each(|function| self.copy_function(function))?;
        variables.into_iter().try_for_each(|variable| self.merge_initializer(variable))?;
        Ok(self.function(root))
    }

    fn commit(self) -> Images {
        let Self { ours, theirs, images, completed, initialized } = self;
        for (id, resource) in completed {
            ours.resources[id.index()] = resource;
        }
        for (id, function) in initialized {
            ours.globals[id.index()].initializer = Some(function);
        }
        for reserved in &theirs.reserved_registers {
            if !ours.reserved_registers.contains(reserved) {
                ours.reserved_registers.push(*reserved);
            }
        }
        ours.keeps_names |= theirs.keeps_names;
        ours.has_aliased_resources |= theirs.has_aliased_resources;
        ours.denormals = ours.denormals.or(theirs.denormals);
        images
    }

    fn take_sources(&mut self) -> Result<()> {
        if self.images.sources.is_some() {
            return Ok(());
        }
        let all = &mut self.ours.included_sources;
        let mut add = |source: &Arc<dyn SourceMap>| -> Result<SourceId> {
            let too_many = |_| Error::of(Code::Limit, format_args!("a module includes at most {} others", u16::MAX));
            let id = u16::try_from(all.len()).map_err(too_many)?;
            all.push(source.clone());
            Ok(SourceId(id))
        };
        let own = self.theirs.source.as_ref().map(&mut add).transpose()?;
        self.images.sources = Some((own, self.theirs.included_sources.iter().map(add).collect::<Result<_>>()?));
        Ok(())
    }

    fn span(&self, span: Span) -> Span {
        self.images.span(span)
    }
}

impl Images {
    /// A span of theirs as one of ours. Without a source, it counts in a text that only its maker knows, and stays so.
    #[inline]
    fn span(&self, span: Span) -> Span {
        match (span, &self.sources) {
            (Span::Included { source, .. }, Some((_, included))) => span.in_source(included[source.index()]),
            (_, Some((Some(own), _))) => span.in_source(*own),
            _ => span,
        }
    }
}

/// How long a module's tables were.
struct Lengths {
    types: usize,
    placements: usize,
    constants: usize,
    globals: usize,
    resources: usize,
    functions: usize,
    insts: usize,
    operands: usize,
    payloads: usize,
    sources: usize,
}

impl Lengths {
    fn of(contents: &Contents) -> Self {
        Self {
            types: contents.types.len(),
            placements: contents.placements.len(),
            constants: contents.constants.len(),
            globals: contents.globals.len(),
            resources: contents.resources.len(),
            functions: contents.functions.len(),
            insts: contents.insts.len(),
            operands: contents.operands.len(),
            payloads: contents.payloads.len(),
            sources: contents.included_sources.len(),
        }
    }

    fn restore(self, contents: &mut Contents) {
        contents.types.truncate(self.types);
        contents.placements.truncate(self.placements);
        contents.constants.truncate(self.constants);
        contents.globals.truncate(self.globals);
        contents.resources.truncate(self.resources);
        contents.functions.truncate(self.functions);
        contents.insts.truncate(self.insts);
        contents.spans.truncate(self.insts);
        contents.operands.truncate(self.operands);
        contents.payloads.truncate(self.payloads);
        contents.included_sources.truncate(self.sources);
    }
}
