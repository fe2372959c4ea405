//! A finished module and its tables.

use std::{collections::BinaryHeap, ops::Range, sync::Arc};

use dixel_spec::{
    payload::PayloadAccess,
    resource::{Binding, ResourceClass},
    root_signature::RootSignature,
    subobject::Subobject,
    triple::{Stage, Target},
};
use md5::{Digest, Md5};

use crate::{
    Denormals, Description, EntryPoint, Error, Function, FunctionForm, GlobalId, Hint, InstId, Literal, Location,
    Operand, Placements, Point, Result, SourceFile, SourceFunction, SourceMap, SourceVariable, Span, Type, Types,
    Value, VaryingData, bail, ensure, find_entry_point, op::Op, value::Maker, verify,
};

/// A verified program in dixel's IR.
///
/// It is written as `.dix` text by [`ToString`], and read by [`str::parse`].
#[derive(Clone, Debug)]
pub struct Module(pub(crate) Box<Contents>);

impl Module {
    /// A module with nothing in it.
    #[doc(hidden)]
    pub fn empty() -> Self {
        Self(Box::default())
    }

    /// The name and stage of each entry point.
    pub fn entry_points(&self) -> impl Iterator<Item = (&str, Stage)> {
        self.0.names_and_stages()
    }

    /// A digest of all that decides the module's containers, for the key of a cache. Places in the source do not count.
    ///
    /// It is the same on every machine. A key also needs the target and dixel's version.
    pub fn fingerprint(&self) -> [u8; 16] {
        match self.0.vulkan() {
            Some(interface) => Md5::digest(format!("{self}{}", interface.canonical())).into(),
            None => Md5::digest(self.to_string()).into(),
        }
    }

    /// Gives a [constant](crate::Builder::constant) another value, of the same type.
    pub fn specialize(&mut self, name: &str, value: impl Into<Value>) -> Result<()> {
        let constant = self.0.constant_named(name)?;
        let scalar = constant.value.scalar;
        match value.into().operand() {
            Operand::Literal(literal) if literal.scalar == scalar => constant.value = literal,
            _ => bail!(Usage, "the constant `{name}` needs a literal of type {}", scalar.name()),
        }
        // To a builder that has included it before, it is now another module.
        self.0.maker = Maker::default();
        Ok(())
    }

    /// As [`Self::specialize`], for a number that the constant's type can hold.
    #[doc(hidden)]
    pub fn specialize_number(&mut self, name: &str, number: f64) -> Result<()> {
        let scalar = self.0.constant_named(name)?.value.scalar;
        let Some(literal) = Literal::holding(scalar, number) else {
            bail!(Usage, "the constant `{name}` is of type {}, so it cannot be {number}", scalar.name())
        };
        self.specialize(name, literal)
    }

    /// Gives every entry point this root signature, in place of any other.
    pub fn set_root_signature(&mut self, root_signature: &RootSignature) -> Result<()> {
        verify::check_root_signature(root_signature)?;
        ensure!(!self.0.entry_points.is_empty(), RootSignature, "the module has no entry point");
        self.0.entry_points.iter_mut().for_each(|entry| entry.root_signature = Some(root_signature.clone()));
        Ok(())
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub op: Op,
    pub precise: bool,
    pub hint: Option<Hint>,
    pub ty: Type,
    pub(crate) first_operand: u32,
    pub(crate) operand_count: u32,
}

#[derive(Clone, Debug)]
pub struct Global {
    pub name: String,
    /// A pointer type.
    pub ty: Type,
    /// What gives a private variable its first value. Each entry point that leads to the variable calls it.
    pub initializer: Option<Function>,
    pub span: Span,
    pub source: Option<Arc<SourceVariable>>,
}

#[derive(Clone, Debug)]
pub struct Constant {
    pub name: String,
    pub value: Literal,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Resource {
    pub name: String,
    /// A handle type.
    pub ty: Type,
    pub binding: Binding,
    pub description: Option<Description>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct FunctionData {
    pub name: String,
    pub parameters: Vec<Type>,
    pub result: Type,
    /// The name that other libraries know it by, if one was given.
    pub symbol: Option<String>,
    pub form: FunctionForm,
    /// Whether a library calls it, rather than inlining it.
    pub is_outlined: bool,
    /// One instruction for each parameter, then the body, then `end`. Empty if it is imported.
    pub insts: Range<usize>,
    /// Its length once every call is inlined, with each scalar that an instruction makes or stores counted.
    pub inlined_length: u32,
    pub span: Span,
    pub source: Option<Box<SourceFunction>>,
}

#[derive(Clone, Debug, Default)]
pub struct Contents {
    pub(crate) maker: Maker,
    pub types: Types,
    pub placements: Placements,
    pub constants: Vec<Constant>,
    pub globals: Vec<Global>,
    pub resources: Vec<Resource>,
    pub varyings: Vec<VaryingData>,
    pub functions: Vec<FunctionData>,
    pub insts: Vec<Inst>,
    pub(crate) operands: Vec<Operand>,
    /// By instruction. Those at the end that are from nowhere may be left out.
    pub(crate) spans: Vec<Span>,
    /// What the module's own spans refer to, if its maker said.
    pub(crate) source: Option<Arc<dyn SourceMap>>,
    /// What [`Span::Included`] refers to.
    pub(crate) included_sources: Vec<Arc<dyn SourceMap>>,
    pub entry_points: Vec<EntryPoint>,
    pub exports: Vec<Function>,
    pub subobjects: Vec<(String, Subobject)>,
    /// Ray payloads, with the qualifiers of their members.
    pub payloads: Vec<(Type, Vec<PayloadAccess>)>,
    /// Registers that no automatic binding may take.
    pub reserved_registers: Vec<(ResourceClass, Binding)>,
    pub keeps_names: bool,
    pub(crate) has_aliased_resources: bool,
    pub denormals: Option<Denormals>,
    #[cfg(feature = "spirv-out")]
    pub(crate) vulkan: Option<Box<crate::vulkan::Interface>>,
}

impl FunctionData {
    pub fn is_imported(&self) -> bool {
        self.insts.is_empty()
    }

    /// What the output calls it.
    pub fn linked_name(&self) -> &str {
        self.symbol.as_ref().unwrap_or(&self.name)
    }
}

impl Contents {
    pub fn of(module: &Module) -> &Self {
        &module.0
    }

    /// Makes this another module, which is empty. It keeps its memory.
    pub(crate) fn clear(&mut self) {
        let Self {
            maker,
            types,
            placements,
            constants,
            globals,
            resources,
            varyings,
            functions,
            insts,
            operands,
            spans,
            source,
            included_sources,
            entry_points,
            exports,
            subobjects,
            payloads,
            reserved_registers,
            keeps_names,
            has_aliased_resources,
            denormals,
            #[cfg(feature = "spirv-out")]
            vulkan,
        } = self;
        types.clear();
        placements.clear();
        constants.clear();
        globals.clear();
        resources.clear();
        varyings.clear();
        functions.clear();
        insts.clear();
        operands.clear();
        spans.clear();
        included_sources.clear();
        entry_points.clear();
        exports.clear();
        subobjects.clear();
        payloads.clear();
        reserved_registers.clear();
        (*maker, *source, *keeps_names, *has_aliased_resources, *denormals) = Default::default();
        #[cfg(feature = "spirv-out")]
        vulkan.take();
    }

    /// What its front end has stated for Vulkan, if it was translated for that.
    #[inline]
    pub fn vulkan(&self) -> Option<&crate::vulkan::Interface> {
        #[cfg(feature = "spirv-out")]
        return self.vulkan.as_deref();
        #[cfg(not(feature = "spirv-out"))]
        None
    }

    /// The target, less any promise that this module breaks.
    pub fn adjust_target(&self, target: Target) -> Target {
        if self.has_aliased_resources { target.with_aliased_resources() } else { target }
    }

    /// The module, with the source that its spans refer to.
    pub fn with_source(Module(mut contents): Module, source: Arc<dyn SourceMap>) -> Module {
        contents.source = Some(source);
        Module(contents)
    }

    pub fn span(&self, inst: InstId) -> Span {
        self.spans.get(inst.index()).copied().unwrap_or_default()
    }

    /// For an instruction that comes after all that have a span.
    #[inline]
    pub(crate) fn set_span(&mut self, inst: InstId, span: &Span) {
        if !matches!(span, Span::Nowhere) {
            if self.spans.len() < inst.index() {
                self.fill_spans(inst.index());
            }
            self.spans.push(*span);
        }
    }

    /// Lists the spans of this many instructions.
    #[inline(never)]
    pub(crate) fn fill_spans(&mut self, count: usize) {
        self.spans.resize(count, Span::Nowhere);
    }

    /// The file and position of one of this module's spans.
    pub fn location(&self, span: Span) -> Option<Location> {
        let (source, span) = self.source_of(span)?;
        source.location(span)
    }

    /// As [`Self::location`], without the text.
    pub fn point(&self, span: Span) -> Option<Point<'_>> {
        let (source, span) = self.source_of(span)?;
        source.point(span)
    }

    fn source_of(&self, span: Span) -> Option<(&dyn SourceMap, Span)> {
        match span.without_source() {
            (Some(source), span) => Some((&**self.included_sources.get(source.index())?, span)),
            (None, span) => Some((self.source.as_deref()?, span)),
        }
    }

    /// The texts that the module was made from, its own first. One may come several times.
    pub fn files(&self) -> Vec<Arc<SourceFile>> {
        self.source.iter().chain(&self.included_sources).flat_map(|source| source.clone().files()).collect()
    }

    fn constant_named(&mut self, name: &str) -> Result<&mut Constant> {
        let found = self.constants.iter_mut().find(|constant| constant.name == name);
        found.ok_or_else(|| Error::of(crate::Code::Usage, format_args!("the module has no constant `{name}`")))
    }

    pub fn function(&self, function: Function) -> &FunctionData {
        &self.functions[function.index()]
    }

    #[inline]
    pub fn operands(&self, inst: &Inst) -> &[Operand] {
        &self.operands[inst.first_operand as usize..][..inst.operand_count as usize]
    }

    /// Void for an operand that is no value.
    #[inline]
    pub fn type_of(&self, operand: Operand) -> Type {
        match operand {
            Operand::Inst(inst) => self.insts[inst.index()].ty,
            Operand::Literal(literal) => literal.scalar.ty(),
            Operand::Constant(constant) => self.constants[constant.index()].value.scalar.ty(),
            Operand::Global(global) => self.globals[global.index()].ty,
            Operand::Resource(resource) => self.resources[resource.index()].ty,
            Operand::Absent | Operand::Function(_) | Operand::Varying(_) | Operand::Placement(_) => Type::VOID,
        }
    }

    fn names_and_stages(&self) -> impl Iterator<Item = (&str, Stage)> + Clone {
        self.entry_points.iter().map(|entry| (&*self.function(entry.function).name, entry.pipeline.stage()))
    }

    /// See [`find_entry_point`].
    pub fn entry_point(&self, name: Option<&str>, stage: Stage) -> Result<&EntryPoint> {
        Ok(&self.entry_points[find_entry_point(self.names_and_stages(), name, stage)?])
    }

    /// What an instruction adds to its function's inlined length.
    #[inline(always)]
    pub(crate) fn weight(&self, op: Op, ty: Type, operands: &[Value]) -> u32 {
        match op {
            Op::Call if let Operand::Function(callee) = operands[0].operand() => {
                1 + self.function(callee).inlined_length
            }
            Op::Store => self.types.scalars(operands[1].ty()),
            Op::MatrixMultiply => 4 * self.types.scalars(ty),
            Op::Extract => 1,
            _ => self.types.scalars(ty).max(1),
        }
    }

    /// The variable, parameter or global that a pointer leads into.
    pub fn root(&self, mut pointer: Operand) -> Operand {
        while let Operand::Inst(inst) = pointer
            && let inst @ Inst { op: Op::Access, .. } = &self.insts[inst.index()]
        {
            pointer = self.operands(inst)[0];
        }
        pointer
    }

    /// The pointers through which an instruction may write, the globals of a callee aside.
    pub fn written_pointers<'a>(&'a self, inst: &Inst) -> impl Iterator<Item = Operand> + use<'a> {
        let candidates = match inst.op {
            Op::Store | Op::Copy => &self.operands(inst)[..1],
            op if op.lends_for_writing() => self.operands(inst),
            _ => &[],
        };
        candidates.iter().copied().filter(|&operand| self.types.pointee(self.type_of(operand)).is_some())
    }

    /// The globals that are operands in some functions or their callees, each once and in order.
    pub fn mentioned_globals(&self, functions: impl IntoIterator<Item = Function>) -> Vec<GlobalId> {
        if self.globals.is_empty() {
            return Vec::new();
        }
        // Callees precede their callers. So by taking the latest first, all calls of one function wait side by side.
        let mut waiting = BinaryHeap::from_iter(functions);
        let mut globals = BinaryHeap::new();
        while let Some(caller) = waiting.pop() {
            if waiting.peek() == Some(&caller) {
                continue;
            }
            for &operand in self.insts[self.function(caller).insts.clone()].iter().flat_map(|it| self.operands(it)) {
                match operand {
                    Operand::Global(id) => globals.push(id),
                    Operand::Function(callee) => waiting.push(callee),
                    _ => {}
                }
            }
        }
        let mut globals = globals.into_sorted_vec();
        globals.dedup();
        globals
    }

    /// The globals that a function's own instructions may write, each once and in order.
    pub fn written_globals(&self, function: Function) -> Vec<GlobalId> {
        let mut globals = Vec::new();
        for inst in &self.insts[self.function(function).insts.clone()] {
            for pointer in self.written_pointers(inst) {
                if let Operand::Global(global) = self.root(pointer) {
                    globals.push(global);
                }
            }
        }
        crate::heap_sort(&mut globals);
        globals.dedup();
        globals
    }

    /// Points an error at an instruction: in the source if there is one, and otherwise as the text form numbers it.
    #[cold]
    pub fn locate(&self, error: Error, inst: InstId) -> Error {
        let error = error.at(self.span(inst));
        match self.functions.iter().rfind(|function| function.insts.start <= inst.index()) {
            Some(FunctionData { name, insts, .. }) if error.place() == Span::Nowhere => {
                let position = inst.index() - insts.start;
                error.reworded(|message| format!("{message} (at instruction {position} of `{name}`)"))
            }
            _ => error,
        }
    }
}
