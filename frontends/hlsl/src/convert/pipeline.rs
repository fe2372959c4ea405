//! The state that a shader declares in its attributes and parameters.

use dixel_ir::{EntryPoint, Function, Pipeline, Result, bail, ensure};
use dixel_spec::{
    Coded,
    pipeline::{GeometryInput, MeshTopology, Partitioning, TessellatorDomain, TessellatorOutput},
    root_signature::RootSignature,
    triple::{ShaderModel, Stage, Stages},
};

use super::{Converter, Root};
use crate::{
    constant::Constant,
    modifiers::Modifiers,
    report::{self, fail},
    tree::{Argument, Attribute, FunctionId, Local},
    types::{Object, ObjectKind, Ty},
};

const DOMAINS: [(&str, TessellatorDomain); 3] =
    [("isoline", TessellatorDomain::Isoline), ("tri", TessellatorDomain::Triangle), ("quad", TessellatorDomain::Quad)];

const PRIMITIVES: [(Modifiers, GeometryInput); 5] = [
    (Modifiers::POINT, GeometryInput::Point),
    (Modifiers::LINE, GeometryInput::Line),
    (Modifiers::TRIANGLE, GeometryInput::Triangle),
    (Modifiers::LINEADJ, GeometryInput::LineAdjacency),
    (Modifiers::TRIANGLEADJ, GeometryInput::TriangleAdjacency),
];

pub fn named<T: Coded + Copy>() -> Vec<(&'static str, T)> {
    T::ALL.iter().map(|&each| (each.name(), each)).collect()
}

pub fn text(attribute: &Attribute) -> Result<&str> {
    match &attribute.arguments[..] {
        [Argument::Text(text)] => Ok(text),
        _ => bail!("`{}` takes a string", attribute.name),
    }
}

pub fn integers(attribute: &Attribute) -> Result<Vec<u32>> {
    let integer = |argument: &Argument| match *argument {
        Argument::Number(Constant::Integer(value)) if let Ok(value) = u32::try_from(value) => Ok(value),
        _ => bail!("`{}` takes integers that are not negative", attribute.name),
    };
    attribute.arguments.iter().map(integer).collect()
}

impl<'a> Converter<'a> {
    /// The stage in `[shader("…")]`.
    pub(super) fn declared_stage(&self, function: FunctionId) -> report::Result<Option<Stage>> {
        let Some(attribute) = self.program.functions[function].attribute("shader") else { return Ok(None) };
        let name = text(attribute).map_err(|error| report::Diagnostic::from(error).at(attribute.span))?;
        match Stage::ALL.iter().find(|stage| stage.name() == name && **stage != Stage::Library) {
            Some(&stage) => Ok(Some(stage)),

            None => fail!(attribute.span, "`{name}` is no shader stage"),
        }
    }

    /// As in DXC, a library's function without `[shader]` is still a shader if it has an attribute of only one stage.
    pub(super) fn implied_stage(&self, function: FunctionId) -> Option<Stage> {
        const TELLING: [(&str, Stage); 5] = [
            ("patchconstantfunc", Stage::Hull),
            ("domain", Stage::Domain),
            ("maxvertexcount", Stage::Geometry),
            ("clipplanes", Stage::Vertex),
            ("earlydepthstencil", Stage::Pixel),
        ];
        let function = &self.program.functions[function];
        TELLING.iter().find(|(name, _)| function.attribute(name).is_some()).map(|&(_, stage)| stage)
    }

    pub(super) fn root(&self, function: FunctionId, name: String, stage: Option<Stage>) -> report::Result<Root> {
        let mut root = Root { function, name, stage, patch_constants: None };
        if stage == Some(Stage::Hull) {
            let declared = &self.program.functions[function];
            let Some(attribute) = declared.attribute("patchconstantfunc") else {
                fail!(declared.span, "a hull shader needs `[patchconstantfunc]`")
            };
            let name = text(attribute).map_err(|error| report::Diagnostic::from(error).at(attribute.span))?;
            let overloads = || self.functions_named(name).rev();
            root.patch_constants = overloads().find(|&it| self.gives_factors(it)).or(overloads().next());
            report::require!(root.patch_constants.is_some(), attribute.span, "there is no function `{name}`");
        }
        Ok(root)
    }

    fn gives_factors(&self, id: FunctionId) -> bool {
        let function = &self.program.functions[id];
        let outputs =
            self.parameters(id).filter(|it| it.modifiers.contains(Modifiers::OUT)).map(|it| (it.ty, it.semantic));
        let mut waiting: Vec<_> = outputs.chain([(function.result, function.semantic)]).collect();
        while let Some((ty, semantic)) = waiting.pop() {
            if semantic.is_some_and(|semantic| self.symbols[semantic].eq_ignore_ascii_case("SV_TessFactor")) {
                return true;
            }
            if let Ty::Struct(id) = ty {
                waiting.extend(self.types.structs[id].fields.iter().map(|field| (field.ty, field.semantic)));
            }
        }
        false
    }

    fn parameters(&self, function: FunctionId) -> impl Iterator<Item = &'a Local> + use<'a> {
        let program = self.program;
        program.functions[function].parameters.iter().map(|&parameter| &program.locals[parameter])
    }

    fn objects(&self, function: FunctionId) -> impl Iterator<Item = Object> + use<'a> {
        let types = self.types;
        self.parameters(function).filter_map(|parameter| types.as_object(parameter.ty))
    }

    /// The length of the array that a parameter with one of these modifiers is.
    fn marked_length(&self, function: FunctionId, marks: Modifiers) -> Result<Option<u32>> {
        let mut marked = self.parameters(function).filter(|parameter| parameter.modifiers.intersects(marks));
        let mut lengths = marked.by_ref().filter_map(|parameter| self.types.as_array(parameter.ty)?.length);
        let first = lengths.next();
        ensure!(
            lengths.all(|other| Some(other) == first),
            "the shader's arrays of vertices or primitives differ in length"
        );
        Ok(first)
    }

    pub(super) fn attribute(&mut self, function: FunctionId, name: &str) -> Option<&'a Attribute> {
        let function = &self.program.functions[function];
        let attribute = function.attribute(name);
        self.at(attribute.map_or(function.span, |attribute| attribute.span));
        attribute
    }

    fn required(&mut self, function: FunctionId, name: &str) -> Result<&'a Attribute> {
        self.attribute(function, name).map_or_else(|| bail!("this shader needs the attribute `[{name}]`"), Ok)
    }

    pub(super) fn choice<T: Copy>(&mut self, function: FunctionId, name: &str, choices: &[(&str, T)]) -> Result<T> {
        let given = text(self.required(function, name)?)?;
        match choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(given)) {
            Some(&(_, choice)) => Ok(choice),
            None => bail!(
                "`{name}` is one of {}, not `{given}`",
                choices.iter().map(|it| it.0).collect::<Vec<_>>().join(", ")
            ),
        }
    }

    pub(super) fn threads(&mut self, function: FunctionId) -> Result<[u32; 3]> {
        integers(self.required(function, "numthreads")?).map(|sizes| [sizes[0], sizes[1], sizes[2]])
    }

    /// The partitioning of the hull shaders, if they have the same.
    pub(super) fn shared_partitioning(&mut self, roots: &[Root]) -> Result<Option<Partitioning>> {
        let hulls = roots.iter().filter(|root| root.stage == Some(Stage::Hull));
        let all = hulls.map(|root| self.choice(root.function, "partitioning", &named())).collect::<Result<Vec<_>>>()?;
        Ok(all.first().copied().filter(|first| all.iter().all(|other| other == first)))
    }

    pub(super) fn pipeline(
        &mut self,
        root: &Root,
        stage: Stage,
        patch_constants: Option<Function>,
    ) -> Result<Pipeline> {
        let id = root.function;
        Ok(match (stage, patch_constants) {
            (Stage::Vertex, _) => Pipeline::Vertex,
            (Stage::Pixel, _) => Pipeline::Pixel,
            (Stage::Compute, _) => Pipeline::Compute { threads: self.threads(id)? },
            (Stage::Amplification, _) => Pipeline::Amplification { threads: self.threads(id)? },
            (Stage::Geometry, _) => self.geometry(id)?,
            (Stage::Mesh, _) => self.mesh(id)?,
            (Stage::Hull, Some(patch_constants)) => self.hull(root, patch_constants)?,
            (Stage::Domain, _) => {
                let input_points = self.objects(id).next().map_or(0, |patch| patch.number);
                Pipeline::Domain { domain: self.choice(id, "domain", &DOMAINS)?, input_points }
            }
            (Stage::RayGeneration, _) => Pipeline::RayGeneration,
            (Stage::Intersection, _) => Pipeline::Intersection,
            (Stage::AnyHit, _) => Pipeline::AnyHit,
            (Stage::ClosestHit, _) => Pipeline::ClosestHit,
            (Stage::Miss, _) => Pipeline::Miss,
            (Stage::Callable, _) => Pipeline::Callable,
            (Stage::Node, _) => self.node_pipeline(id)?,
            _ => bail!("a function cannot be a {stage} shader"),
        })
    }

    /// `None` for a geometry shader that reads a patch, or no vertices at all.
    fn primitive(&self, id: FunctionId) -> Result<Option<GeometryInput>> {
        let marks = self.parameters(id).fold(Modifiers::empty(), |all, parameter| all | parameter.modifiers)
            & Modifiers::PRIMITIVE;
        let patches = self.objects(id).filter(|object| object.is_patch()).count();
        if marks.is_empty() && patches <= 1 {
            return Ok(None);
        }
        let Some(&(_, input)) = PRIMITIVES.iter().find(|(mark, _)| *mark == marks && patches == 0) else {
            bail!(
                "a geometry shader takes one kind of primitive: point, line, triangle, lineadj, triangleadj or a patch"
            )
        };
        let (length, wanted) = (self.marked_length(id, Modifiers::PRIMITIVE)?, input.vertex_count());
        ensure!(length == Some(wanted), "a `{}` is an array of {wanted} vertices", marks.name());
        Ok(Some(input))
    }

    fn geometry(&mut self, id: FunctionId) -> Result<Pipeline> {
        let input = self.primitive(id)?;
        let mut outputs = self
            .objects(id)
            .filter_map(|it| if let ObjectKind::Stream(output) = it.kind { Some(output) } else { None });
        let Some(output) = outputs.next() else { bail!("a geometry shader needs a stream to write to") };
        ensure!(outputs.all(|other| other == output), "several streams must all be `PointStream`s");
        let max_vertices = integers(self.required(id, "maxvertexcount")?)?[0];
        let instances = self.attribute(id, "instance").map_or(Ok(1), |it| integers(it).map(|count| count[0]))?;
        Ok(Pipeline::Geometry { input: input.unwrap_or(GeometryInput::Point), output, max_vertices, instances })
    }

    fn mesh(&mut self, id: FunctionId) -> Result<Pipeline> {
        for mark in (Modifiers::MESH_OUTPUT | Modifiers::PAYLOAD).iter() {
            let count = self.parameters(id).filter(|parameter| parameter.modifiers.contains(mark)).count();
            ensure!(count <= 1, "a mesh shader has at most one `{}` parameter", mark.name());
        }
        let max_vertices = self.marked_length(id, Modifiers::VERTICES)?.unwrap_or(0);
        let max_primitives = self.marked_length(id, Modifiers::INDICES | Modifiers::PRIMITIVES)?.unwrap_or(0);
        let is_of_points = text(self.required(id, "outputtopology")?)?.eq_ignore_ascii_case("point");
        ensure!(!is_of_points, Unsupported, "Direct3D defines no mesh of points");
        let topology = self.choice(id, "outputtopology", &named::<MeshTopology>())?;
        Ok(Pipeline::Mesh { threads: self.threads(id)?, topology, max_vertices, max_primitives })
    }

    fn hull(&mut self, root: &Root, patch_constants: Function) -> Result<Pipeline> {
        let id = root.function;
        let output_points = integers(self.required(id, "outputcontrolpoints")?)?[0];
        let patches: Vec<_> =
            [id].into_iter().chain(root.patch_constants).flat_map(|function| self.objects(function)).collect();
        let input_points =
            patches.iter().find(|patch| patch.kind == ObjectKind::InputPatch).map_or(1, |patch| patch.number);
        for patch in patches {
            let wanted = if patch.kind == ObjectKind::InputPatch { input_points } else { output_points };
            ensure!(
                patch.number == wanted,
                "an `{}` of this shader has {wanted} control points, not {}",
                patch.kind.name(),
                patch.number
            );
        }
        let max_factor = match self.attribute(id, "maxtessfactor").map(|attribute| &attribute.arguments[0]) {
            Some(&Argument::Number(Constant::Float(factor))) => factor as f32,
            Some(&Argument::Number(Constant::Integer(factor))) => factor as f32,
            Some(_) => bail!("`maxtessfactor` takes a number"),
            None => 64.0,
        };
        let (domain, partitioning) = (self.choice(id, "domain", &DOMAINS)?, self.choice(id, "partitioning", &named())?);
        let output = self.choice(id, "outputtopology", &named::<TessellatorOutput>())?;
        Ok(Pipeline::Hull { patch_constants, input_points, output_points, domain, partitioning, output, max_factor })
    }

    pub(super) fn with_attributes(
        &mut self,
        mut entry: EntryPoint,
        id: FunctionId,
        stage: Stage,
        root_signature: Option<RootSignature>,
    ) -> Result<EntryPoint> {
        ensure!(
            self.attribute(id, "clipplanes").is_none() || stage == Stage::Vertex,
            "only a vertex shader has `clipplanes`"
        );
        if self.attribute(id, "earlydepthstencil").is_some() && stage == Stage::Pixel {
            entry = entry.with_early_depth_stencil();
        }
        if stage == Stage::Geometry && self.primitive(id)?.is_none() {
            entry = entry.with_input_patch(self.objects(id).find(|it| it.is_patch()).map_or(0, |patch| patch.number));
        }
        if self.options.packs_optimized {
            entry = entry.with_optimized_packing();
        }
        // As in DXC, it is ignored where it can have no effect.
        let may_have_helpers = stage == Stage::Pixel && self.target.shader_model() >= ShaderModel::V6_7;
        if self.attribute(id, "waveopsincludehelperlanes").is_some() && may_have_helpers {
            entry = entry.with_helper_lanes_in_waves();
        }
        if self.is_for_vulkan() {
            if let Some(attribute) = self.attribute(id, "wavesize") {
                let message = "in Vulkan it is the pipeline that asks for a size of waves, so this has no effect";
                self.reports.warn(&self.options.text, report::Warning::IgnoredAttributes, attribute.span, message);
            }
            return Ok(entry);
        }
        if let Some(sizes) = self.attribute(id, "wavesize").map(integers).transpose()? {
            entry = entry.with_wave_size(sizes[0], *sizes.get(1).unwrap_or(&sizes[0]), sizes.get(2).copied());
        }
        // `-rootsig-define` passes over ray-tracing shaders.
        let root_signature = root_signature.filter(|_| !Stages::RAY_TRACING.contains(stage));
        let root_signature = match (root_signature, self.attribute(id, "rootsignature")) {
            (None, Some(attribute)) => Some(self.options.root_signature(text(attribute)?)?),
            (given, _) => given,
        };
        // Direct3D takes a library's root signatures from its subobjects only. The IR says so to a ray-tracing shader.
        let root_signature =
            root_signature.filter(|_| self.target.stage() != Stage::Library || Stages::RAY_TRACING.contains(stage));
        Ok(root_signature.into_iter().fold(entry, EntryPoint::with_root_signature))
    }
}
