//! Entry points. Each is a function around the shader's own, which connects its parameters and calls it.

use dixel_ir::{EntryPoint, Function, Result, Space, Type, bail, ensure};
use dixel_spec::{
    root_signature::RootSignature,
    semantic::Direction,
    triple::{Stage, Stages},
};

use super::{
    Converter, Root,
    arguments::Argument,
    mangle,
    place::{Home, Place},
    ports::{Cursor, Port},
    signature::{Signatures, Site},
};
use crate::{
    modifiers::Modifiers,
    nearest::nearest,
    report::{self, Diagnostic, require},
    tree::{self, FunctionId},
    types::{Numeric, ObjectKind, Scalar, Shape, Ty},
    vulkan::Stated,
};

/// Which function of a shader is being connected.
#[derive(Clone, Copy)]
struct Role {
    stage: Stage,
    is_patch_constants: bool,
}

impl Role {
    fn output(self) -> Direction {
        if self.is_patch_constants { Direction::PatchConstant } else { Direction::Output }
    }
}

impl Converter<'_> {
    /// The functions of the global namespace that have this name and a body.
    pub(super) fn functions_named(&self, name: &str) -> impl DoubleEndedIterator<Item = FunctionId> {
        let is_plain = |it: &tree::Function| {
            it.body.is_some() && it.owner.is_none() && it.generality == tree::Generality::NO_TEMPLATE
        };
        let functions =
            self.program.functions.iter().filter(move |(_, it)| is_plain(it) && self.symbols[it.name] == *name);
        functions.filter(|(_, it)| it.namespaces.is_empty()).map(|(id, _)| id)
    }

    pub(super) fn shader_root(&self) -> report::Result<Vec<Root>> {
        let name = self.options.entry.as_deref().unwrap_or("main");
        let mut candidates = self.functions_named(name);
        let Some(function) = candidates.next() else {
            let error = Diagnostic::new(format_args!("there is no entry point `{name}`"));
            let others = self.program.functions.iter().map(|(_, function)| &self.symbols[function.name]);
            return Err(match nearest(name, others) {
                Some(other) => error.note(format_args!("did you mean `-E {other}`?")),
                None => error.note("`-E NAME` chooses another"),
            });
        };
        if let Some(other) = candidates.next() {
            let error = Diagnostic::new(format_args!("the entry point `{name}` has several overloads"));
            return Err(error
                .at(self.program.functions[other].span)
                .related(self.program.functions[function].span, "this is another"));
        }
        let (stage, span) = (self.target.stage(), self.program.functions[function].span);
        let declared = self.declared_stage(function)?.unwrap_or(stage);
        require!(
            declared == stage,
            span,
            "`{name}` is declared as a {declared} shader, but the target is a {stage} shader"
        );
        Ok(vec![self.root(function, name.to_owned(), Some(stage))?])
    }

    pub(super) fn entry_point(
        &mut self,
        root: &Root,
        stage: Stage,
        root_signature: Option<RootSignature>,
    ) -> Result<()> {
        let mut signatures = Signatures::new(stage);
        let function = match Stages::RAY_TRACING.contains(stage) {
            true => self.ray_wrapper(root)?,
            false => {
                self.wrapper(&root.name, root.function, Role { stage, is_patch_constants: false }, &mut signatures)?
            }
        };
        let patch_constants =
            root.patch_constants.map(|id| self.patch_function(id, root, &mut signatures)).transpose()?;
        self.at(self.program.functions[root.function].span);
        let mut entry = EntryPoint::new(function, self.pipeline(root, stage, patch_constants)?);
        if stage == Stage::Node {
            entry = entry.with_node(self.node(root.function, &signatures.system_values)?);
        }
        let entry = entry.with_varyings(signatures.varyings).with_varyings(self.vulkan.built_in_inputs());
        self.state_modes(function, root.function)?;
        let entry = self.with_attributes(entry, root.function, stage, root_signature)?;
        self.at(self.program.functions[root.function].span);
        self.b.entry_point(entry)
    }

    /// Each hull shader has a copy of its patch-constant function, so all but the first need another name.
    fn patch_function(&mut self, id: FunctionId, shader: &Root, signatures: &mut Signatures) -> Result<Function> {
        let own = &self.symbols[self.program.functions[id].name];
        let is_first = self.patch_functions.insert(id);
        let name = if is_first { own.to_owned() } else { format!("{own}_of_{}", shader.name) };
        signatures.begin_patch_constants();
        let function = self.wrapper(&name, id, Role { stage: Stage::Hull, is_patch_constants: true }, signatures)?;
        if self.target.stage() == Stage::Library {
            self.b.set_symbol(function, &mangle::symbol(self.program, self.symbols, id, &name)?)?;
        }
        Ok(function)
    }

    fn ray_wrapper(&mut self, root: &Root) -> Result<Function> {
        let (function, locals) = (&self.program.functions[root.function], &self.program.locals);
        ensure!(function.result.is_void(), "a ray-tracing shader returns nothing");
        for (position, &parameter) in function.parameters.iter().enumerate() {
            let (wanted, word) =
                if position == 0 { (Modifiers::IN | Modifiers::OUT, "inout") } else { (Modifiers::IN, "in") };
            let direction = locals[parameter].modifiers & (Modifiers::IN | Modifiers::OUT);
            ensure!(direction == wanted, "`{}` must be `{word}`", &self.symbols[locals[parameter].name]);
            self.check_payload(locals[parameter].ty)?;
        }
        if let Some(&payload) = function.parameters.first() {
            self.require_qualifiers(root.function, locals[payload].ty)?;
        }
        let types = function
            .parameters
            .iter()
            .map(|&it| self.payload_pointer_type(locals[it].ty))
            .collect::<Result<Vec<_>>>()?;
        self.b.begin_function(&root.name, &types, Type::VOID)?;
        self.initialize_globals(root.function)?;
        let arguments = function
            .parameters
            .iter()
            .enumerate()
            .map(|(position, &it)| self.received_payload(position, locals[it].ty));
        let arguments = arguments.map(|place| place.map(Argument::plain)).collect::<Result<_>>()?;
        self.invoke(root.function, arguments)?;
        self.at(function.end);
        self.b.end_function()
    }

    fn wrapper(&mut self, name: &str, id: FunctionId, role: Role, signatures: &mut Signatures) -> Result<Function> {
        let function = &self.program.functions[id];
        self.at(function.span);
        let of_node = if role.stage == Stage::Node { self.node_parameters(id) } else { Vec::new() };
        let types = of_node.iter().map(|&(it, _)| self.ty(self.program.locals[it].ty)).collect::<Result<Vec<_>>>()?;
        self.b.begin_function(name, &types, Type::VOID)?;
        self.initialize_globals(id)?;

        let has_plain_outputs = matches!(role.stage, Stage::Vertex | Stage::Pixel | Stage::Hull | Stage::Domain);
        ensure!(function.result.is_void() || has_plain_outputs, "a {} shader returns nothing", role.stage);
        let result = (!function.result.is_void()).then(|| {
            let site = Site::new(role.output(), function.modifiers, function.span)
                .with(Stated::of(&function.attributes)?.as_deref());
            let port = self.connect(signatures, site, function.result, function.semantic)?;
            Ok::<_, dixel_ir::Error>(Place::new(function.result, Home::Port(Cursor::new(port, false, false, 0))))
        });
        let (result, mut streams, mut arguments) = (result.transpose()?, 0, Vec::new());
        for &parameter in &function.parameters {
            let local = &self.program.locals[parameter];
            self.at(local.span);
            if let Some(position) = of_node.iter().position(|&(own, _)| own == parameter) {
                arguments.push(Argument::plain(self.received(position, local.ty, false)?));
                continue;
            }
            if local.modifiers.contains(Modifiers::UNIFORM) {
                self.warn_of_fault("a `uniform` parameter is an input like any other; make it global");
            }
            arguments.push(match self.special_parameter(parameter, role, signatures, &mut streams)? {
                Some(place) => Argument::plain(place),
                None => {
                    ensure!(
                        !local.modifiers.contains(Modifiers::OUT) || has_plain_outputs,
                        "a {} shader has no such output",
                        role.stage
                    );
                    self.plain_parameter(parameter, role, signatures)?
                }
            });
        }
        self.at(function.span);
        let has_planes = role.stage == Stage::Vertex && function.attribute("clipplanes").is_some();
        let passed = has_planes.then(|| arguments.iter().map(|argument| argument.passed.clone()).collect::<Vec<_>>());
        let value = self.invoke(id, arguments)?;
        self.at(function.end);
        result.iter().try_for_each(|result| self.store(result, value))?;
        if let Some(passed) = passed {
            self.clip_distances(id, value, &passed, signatures)?;
        }
        self.b.end_function()
    }

    fn stated_of(&self, parameter: tree::LocalId) -> Result<Option<Box<Stated>>> {
        self.program.parameter_attributes.get(&parameter).map_or(Ok(None), |attributes| Stated::of(attributes))
    }

    fn plain_parameter(&mut self, id: tree::LocalId, role: Role, signatures: &mut Signatures) -> Result<Argument> {
        let local = &self.program.locals[id];
        let input = if role.stage == Stage::Domain { Direction::PatchConstant } else { Direction::Input };
        let stated = self.stated_of(id)?;
        let mut connect = |flag, direction| {
            if !local.modifiers.contains(flag) {
                return Ok(None);
            }
            let port = self.connect(
                signatures,
                Site::new(direction, local.modifiers, local.span).with(stated.as_deref()),
                local.ty,
                local.semantic,
            )?;
            Ok::<_, dixel_ir::Error>(Some(Place::new(
                local.ty,
                Home::Port(Cursor::new(port, false, flag == Modifiers::IN, 0)),
            )))
        };
        let (input, output) = (connect(Modifiers::IN, input)?, connect(Modifiers::OUT, role.output())?);
        self.at(local.span);
        let passed = match input {
            Some(input) if output.is_none() => input,
            Some(input) => self.load(&input).and_then(|value| self.spilled(local.ty, value))?,
            None => self.variable(local.ty)?,
        };
        Ok(Argument { passed, copied_to: output.map(|output| (output, false)) })
    }

    /// A parameter that stands for several vertices or primitives, or for a payload.
    fn special_parameter(
        &mut self,
        id: tree::LocalId,
        role: Role,
        signatures: &mut Signatures,
        streams: &mut u8,
    ) -> Result<Option<Place>> {
        use Modifiers as M;
        use Stage::*;
        let local = &self.program.locals[id];
        let (object, array) = (self.types.as_object(local.ty), self.types.as_array(local.ty));
        let marks = local.modifiers & (M::PRIMITIVE | M::MESH_OUTPUT | M::PAYLOAD);
        let mut stream = 0;
        let (direction, is_readable) = match (object.map(|object| object.kind), role.stage) {
            (Some(ObjectKind::Stream(_)), Geometry) => {
                stream = std::mem::replace(streams, streams.saturating_add(1));
                (Direction::Output, false)
            }
            (Some(ObjectKind::InputPatch), Hull | Geometry) | (Some(ObjectKind::OutputPatch), Domain) => {
                (Direction::Input, true)
            }
            (Some(ObjectKind::OutputPatch), Hull) if role.is_patch_constants => (Direction::Output, true),
            (Some(_), stage) => bail!("a {stage} shader cannot take `{}` here", self.types.display(local.ty)),
            (None, _) if marks.is_empty() => return Ok(None),
            (None, Mesh) if marks == M::PAYLOAD && !local.modifiers.contains(M::OUT) => {
                self.check_payload(local.ty)?;
                let pointer = self.payload_type(local.ty).and_then(|ty| self.b.mesh_payload(ty))?;
                return Ok(Some(self.payload_at(local.ty, pointer, Space::Payload)));
            }
            (None, Geometry) if M::PRIMITIVE.contains(marks) && !local.modifiers.contains(M::OUT) => {
                (Direction::Input, true)
            }
            (None, Mesh) if marks == M::PRIMITIVES && !local.modifiers.contains(M::IN) => (Direction::Primitive, false),
            (None, Mesh) if M::MESH_OUTPUT.contains(marks) && !local.modifiers.contains(M::IN) => {
                (Direction::Output, false)
            }
            (None, stage) => bail!("this parameter of a {stage} shader cannot be `{}`", marks.name()),
        };
        let Some(element) = object.map(|object| object.element).or(array.map(|array| array.element)) else {
            bail!("a `{}` parameter is an array", marks.name())
        };
        let is_stream = (role.stage, direction) == (Geometry, Direction::Output);
        let port = if marks == M::INDICES {
            ensure!(
                matches!(element, Ty::Numeric(Numeric { scalar: Scalar::Uint, shape: Shape::Vector(2 | 3), .. })),
                "indices are `uint2` or `uint3`"
            );
            Port::Indices
        } else {
            let site = Site { stream, is_per_vertex: true, ..Site::new(direction, local.modifiers, local.span) }
                .with(self.stated_of(id)?.as_deref());
            self.connect(signatures, site, element, local.semantic)?
        };
        Ok(Some(Place::new(local.ty, Home::Port(Cursor::new(port, !is_stream, is_readable, stream.into())))))
    }
}
