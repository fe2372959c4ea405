//! Checks of entry points, exports and subobjects.

use dixel_spec::{
    pipeline::{TessellatorDomain, TessellatorOutput},
    resource::Binding,
    subobject::{HitGroupKind, Subobject},
};

use super::{nodes, root_signature};
use crate::{
    Contents, Description, EntryPoint, Function, FunctionData, GlobalId, Node, Pipeline, ResourceId, Result, Set,
    Slots, Space, Type, WaveSize, ensure,
};

/// Names reach the output as C strings.
pub(crate) fn name(name: &str) -> Result<()> {
    let is_plain = name.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    ensure!(
        !name.is_empty() && (is_plain || !name.contains(char::is_control)),
        "a name cannot be empty or hold control characters, as {name:?} does"
    );
    Ok(())
}

/// A symbol without the byte that marks it as mangled, which the writer adds.
pub(crate) fn symbol(symbol: &str) -> Result<&str> {
    let symbol = symbol.strip_prefix('\u{1}').unwrap_or(symbol);
    ensure!(symbol.starts_with('?') || !symbol.contains('.'), "symbol `{symbol}` cannot hold `.`");
    name(symbol).map(|()| symbol)
}

pub(crate) fn description(contents: &Contents, id: ResourceId, description: &Description) -> Result<()> {
    let resource = &contents.resources[id.index()];
    let fits = contents.types.resource(resource.ty).is_some_and(|ty| description.fits(ty.kind, resource.binding));
    ensure!(fits, "`{}` is no buffer that can be described this way", resource.name);
    description.check()
}

pub(crate) fn binding(name: &dyn std::fmt::Display, binding: Binding) -> Result<()> {
    ensure!(binding.count() != 0, Unsupported, "`{name}` is an array of no resources");
    let fits = binding.is_automatic()
        || binding.count() == Binding::UNBOUNDED
        || binding.register().checked_add(binding.count()).is_some();
    ensure!(fits, "`{name}` runs past the last register");
    Ok(())
}

pub(crate) fn reservation(registers: Binding) -> Result<()> {
    ensure!(!registers.is_automatic(), "a reservation names its registers");
    binding(&"the reservation", registers)
}

pub(crate) fn initializer(contents: &Contents, variable: GlobalId, id: Function) -> Result<()> {
    let (global, FunctionData { name, parameters, result, .. }) =
        (&contents.globals[variable.index()], function(contents, id)?);
    let is_private = matches!(contents.types.pointee(global.ty), Some((_, Space::Local)));
    ensure!(is_private && global.initializer.is_none(), "`{}` is shared, or has an initializer already", global.name);
    ensure!(parameters.is_empty() && *result == Type::VOID, "`{name}` must take and return nothing");
    Ok(())
}

pub(super) fn function(contents: &Contents, function: Function) -> Result<&FunctionData> {
    ensure!(function.index() < contents.functions.len(), "the function belongs to another module");
    let function = contents.function(function);
    ensure!(!function.is_imported(), "`{}` is imported, so it has no body here", function.name);
    Ok(function)
}

/// The names that a module shows to others so far.
#[derive(Debug, Default)]
pub(crate) struct Published {
    functions: Vec<Function>,
    /// By the names that those are linked by.
    slots: Slots,
    subobjects: Set<String>,
}

impl Published {
    pub(crate) fn clear(&mut self) {
        self.functions.clear();
        self.slots.clear();
        self.subobjects.clear();
    }

    pub(crate) fn add_function(&mut self, contents: &Contents, id: Function) {
        if let Err(hash) = self.find(contents, contents.function(id).linked_name()) {
            self.functions.push(id);
            self.slots.push(hash);
        }
    }

    /// The function that is linked by a name, or else the name's hash.
    #[inline(never)]
    fn find(&self, contents: &Contents, name: &str) -> Result<Function, u32> {
        let is_at = |position: usize| contents.function(self.functions[position]).linked_name() == name;
        self.slots.find(name, is_at).map(|position| self.functions[position])
    }

    pub(crate) fn add_subobject(&mut self, name: &str) {
        self.subobjects.insert(name.to_owned());
    }

    /// A function that is about to be given a symbol in the output.
    pub(crate) fn check<'a>(
        &self,
        contents: &'a Contents,
        id: Function,
        symbol: Option<&str>,
    ) -> Result<&'a FunctionData> {
        let function = function(contents, id)?;
        if self.functions.is_empty() {
            return Ok(function);
        }
        let is_published = self.find(contents, function.linked_name()) == Ok(id);
        let is_taken = self.find(contents, symbol.unwrap_or(&function.name)).is_ok();
        ensure!(!is_published && !is_taken, "`{}` is an entry point or export already", function.name);
        Ok(function)
    }
}

pub(super) fn within(what: &str, value: u32, low: u32, high: u32) -> Result<()> {
    ensure!((low..=high).contains(&value), "{what} must be from {low} to {high}, not {value}");
    Ok(())
}

pub(super) fn threads(threads: [u32; 3], most: u32, most_deep: u32) -> Result<()> {
    within("a thread group's width", threads[0], 1, most)?;
    within("a thread group's height", threads[1], 1, most)?;
    within("a thread group's depth", threads[2], 1, most_deep)?;
    within("the threads of a group", threads.iter().product(), 1, most)
}

fn pipeline(contents: &Contents, pipeline: Pipeline) -> Result<()> {
    match pipeline {
        Pipeline::Compute { threads: size } => threads(size, 1024, 64),
        Pipeline::Amplification { threads: size } => threads(size, 128, 128),
        Pipeline::Mesh { threads: size, max_vertices, max_primitives, .. } => {
            within("a mesh's vertices", max_vertices, 0, 256)?;
            within("a mesh's primitives", max_primitives, 0, 256)?;
            threads(size, 128, 128)
        }
        Pipeline::Geometry { max_vertices, instances, .. } => {
            within("a geometry shader's vertices", max_vertices, 0, 1024)?;
            within("a geometry shader's instances", instances, 1, 32)
        }
        Pipeline::Hull { patch_constants, input_points, output_points, domain, output, max_factor, .. } => {
            let FunctionData { name, parameters, result, .. } = function(contents, patch_constants)?;
            ensure!(parameters.is_empty() && *result == Type::VOID, "`{name}` must take and return nothing");
            ensure!((1.0..=64.0).contains(&max_factor), "the largest factor must be from 1 to 64");
            let makes_lines = output == TessellatorOutput::Line;
            let fits = output == TessellatorOutput::Point || makes_lines == (domain == TessellatorDomain::Isoline);
            ensure!(fits, "the {domain} domain cannot give {output} primitives");
            within("the input control points", input_points, 1, 32)?;
            within("the output control points", output_points, 0, 32)
        }
        Pipeline::Domain { input_points, .. } => within("the input control points", input_points, 0, 32),
        _ => Ok(()),
    }
}

pub(crate) fn entry_point(contents: &Contents, published: &Published, entry: &EntryPoint) -> Result<()> {
    let (FunctionData { name, parameters, result, .. }, stage) =
        (published.check(contents, entry.function, None)?, entry.pipeline.stage());
    pipeline(contents, entry.pipeline)?;
    let (count, wanted) = match entry.pipeline {
        Pipeline::Node { .. } => (parameters.len(), "its input and outputs"),
        Pipeline::AnyHit | Pipeline::ClosestHit => (2, "two local pointers to structs"),
        Pipeline::Miss | Pipeline::Callable => (1, "one local pointer to a struct"),
        _ => (0, "nothing"),
    };
    let types = &contents.types;
    let is_payload = |&ty| matches!(types.pointee(ty), Some((pointee, Space::Local)) if types.members(pointee).is_some() && !types.is_opaque(pointee));
    let is_node = matches!(entry.pipeline, Pipeline::Node { .. });
    let fits = parameters.len() == count && (is_node || parameters.iter().all(is_payload)) && *result == Type::VOID;
    ensure!(fits, "as a {stage} shader, `{name}` must take {wanted} and return nothing");
    if let Some(points) = entry.input_patch {
        ensure!(matches!(entry.pipeline, Pipeline::Geometry { .. }), "only a geometry shader chooses to read a patch");
        within("the input control points", points, 0, 32)?;
    }
    ensure!(is_node || entry.node.is_none(), "`{name}` is a {stage} shader, not a node");
    if let Pipeline::Node { launch, threads } = entry.pipeline {
        nodes::node(types, parameters, launch, threads, entry.node.as_deref().unwrap_or(&Node::new()))?;
    }
    let is_known = entry.varyings.iter().all(|varying| varying.index() < contents.varyings.len());
    ensure!(is_known, "a varying of `{name}` belongs to another module");
    ensure!(!entry.early_depth_stencil || entry.pipeline == Pipeline::Pixel, "only a pixel shader tests depth early");
    ensure!(!entry.helper_lanes_in_waves || entry.pipeline == Pipeline::Pixel, "only a pixel shader has helper lanes");
    if let Some(WaveSize { min, max, preferred }) = entry.wave_size {
        let has_waves = is_node || matches!(entry.pipeline, Pipeline::Compute { .. });
        ensure!(has_waves, "only a compute shader or a node has a wave size");
        let sizes = [4, min, preferred.unwrap_or(min), max, 128];
        let fits = sizes.is_sorted() && sizes.iter().all(|size| size.is_power_of_two());
        ensure!(fits, "wave sizes are powers of two from 4 to 128, with the preferred one between the others");
    }
    entry.root_signature.as_ref().map_or(Ok(()), root_signature::check)
}

pub(crate) fn subobject(published: &Published, own_name: &str, subobject: &Subobject) -> Result<()> {
    ensure!(!published.subobjects.contains(own_name), "subobject `{own_name}` exists already");
    match subobject {
        Subobject::GlobalRootSignature(signature) | Subobject::LocalRootSignature(signature) => {
            root_signature::check(signature)
        }
        Subobject::Association { subobject, exports } => {
            exports.iter().chain([subobject]).try_for_each(|text| name(text))
        }
        Subobject::HitGroup { kind, any_hit, closest_hit, intersection } => {
            let is_procedural = *kind == HitGroupKind::Procedural;
            ensure!(
                is_procedural != intersection.is_empty(),
                "procedural hit groups, and no others, have an intersection shader"
            );
            [any_hit, closest_hit, intersection]
                .into_iter()
                .filter(|text| !text.is_empty())
                .try_for_each(|text| name(text))
        }
        _ => Ok(()),
    }
}
