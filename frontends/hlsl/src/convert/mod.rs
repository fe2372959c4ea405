//! The checked program to the IR.
//!
//! An HLSL matrix of R rows is an IR matrix of R columns, so that both index alike. Errors without a place are given
//! that of the construct being converted.

mod arguments;
mod buffers;
mod calls;
mod clip_planes;
mod debug;
mod descriptions;
mod entry;
mod expressions;
mod formulas;
mod globals;
mod intrinsics;
mod library;
mod linkage;
mod mangle;
mod matrices;
mod methods;
mod nodes;
mod payloads;
mod pipeline;
mod place;
mod placements;
mod plain_functions;
mod ports;
mod qualifiers;
mod rays;
mod reach;
mod resources;
mod signature;
mod specialise;
mod statements;
mod statics;
mod tessellation;
mod transfer;
mod types;
mod unroll_count;
mod values;
mod vulkan;

use std::sync::Arc;

use dixel_ir::{Builder, Function, Module, Placement, Result, SourceType, Type, Value, bail, ensure, op::Op};
use dixel_spec::{
    pipeline::Partitioning,
    root_signature::RootSignature,
    triple::{Stage, Target},
};
use payloads::PayloadStruct;
use place::Place;
use plain_functions::Outcome;
use reach::Reach;
use rustc_hash::{FxHashMap, FxHashSet};
use specialise::Specialisation;

use crate::{
    Denormals, Options,
    arena::Arena,
    layout::{Layouts, Rules},
    limits,
    report::{self, Diagnostic, Reports, Warning},
    symbol::Symbols,
    token::Span,
    tree::{ExprId, FunctionId, GlobalId, LocalId, Program},
    types::{StructId, Types},
};

struct Converter<'a> {
    program: &'a Program,
    types: &'a Types,
    symbols: &'a Symbols,
    options: &'a Options,
    target: Target,
    reports: &'a mut Reports,
    /// The first token of each place that has been warned of. A function may be converted many times.
    warned: FxHashSet<u32>,
    layouts: Layouts<'a>,
    reach: Reach,
    b: Builder,
    struct_types: Arena<StructId, Option<Type>>,
    /// By their spelling, and what they are in the IR.
    source_types: FxHashMap<(String, Type), Arc<SourceType>>,
    payload_structs: Arena<StructId, PayloadStruct>,
    placements: FxHashMap<(StructId, Rules), Placement>,
    globals: Arena<GlobalId, Option<Place>>,
    locals: Arena<LocalId, Option<Place>>,
    /// The version that takes values and local pointers. Not every function can have one.
    functions: Arena<FunctionId, Option<Function>>,
    specialisations: FxHashMap<Specialisation, Function>,
    /// The resources inside uniform structs that have been used, by name.
    bundled: FxHashMap<String, Value>,
    /// The uniforms whose arrays of resources are declared element by element. Found when it is first needed.
    split_globals: Option<FxHashSet<GlobalId>>,
    /// Those that a hull shader has been given.
    patch_functions: FxHashSet<FunctionId>,
    /// The functions that a library calls rather than inlines, as other libraries would see them.
    outlined: FxHashMap<FunctionId, Function>,
    /// The structs whose spelling between libraries has been stated.
    linked_structs: FxHashSet<StructId>,
    initializers: FxHashMap<GlobalId, statics::Initializer>,
    vulkan: vulkan::Vulkan,
    /// Expressions that wait for their first operand.
    waiting: Vec<ExprId>,
    /// Stands in for `IsHelperLane` in models that lack it.
    helper_flag: Option<Value>,
    /// The hull shader's, while one is being converted.
    partitioning: Option<Partitioning>,
    /// The latest read of a resource, whose status can be asked.
    last_load: Option<Value>,
    span: Span,
    depth: u32,
    steps: u32,
}

/// `root_signature` takes the place of the entry point's own.
pub fn convert(
    program: &Program,
    symbols: &Symbols,
    options: &Options,
    target: Target,
    root_signature: Option<RootSignature>,
    reports: &mut Reports,
) -> report::Result<Module> {
    if options.yields_functions {
        let (mut left_out, mut steps) = (FxHashSet::default(), 0);
        loop {
            match Converter::new(program, symbols, options, target, reports).plain_functions(&left_out, &mut steps)? {
                Outcome::Made(module) => return Ok(module),
                Outcome::FailedAt(function) => left_out.insert(function),
            };
        }
    }
    let mut converter = Converter::new(program, symbols, options, target, reports);
    let roots = if target.stage() == Stage::Library { converter.library_roots()? } else { converter.shader_root()? };
    for root in &roots {
        converter.reach.add(program, symbols, root, target)?;
    }
    converter.module(&roots, root_signature).map_err(|error| Diagnostic::from(error).at(converter.span))?;
    if converter.is_for_vulkan() {
        converter.b.set_vulkan_interface(converter.vulkan.interface);
    }
    Ok(converter.b.finish()?)
}

/// A function that the output shows.
struct Root {
    function: FunctionId,
    name: String,
    /// `None` for an export.
    stage: Option<Stage>,
    patch_constants: Option<FunctionId>,
}

impl<'a> Converter<'a> {
    fn new(
        program: &'a Program,
        symbols: &'a Symbols,
        options: &'a Options,
        target: Target,
        reports: &'a mut Reports,
    ) -> Self {
        Self {
            program,
            types: &program.types,
            symbols,
            options,
            target,
            reports,
            warned: FxHashSet::default(),
            layouts: Layouts::new(&program.types, options),
            reach: Reach::new(program),
            b: Builder::new(),
            struct_types: program.types.structs.table(None),
            source_types: FxHashMap::default(),
            payload_structs: program.types.structs.table(PayloadStruct::default()),
            placements: FxHashMap::default(),
            globals: program.globals.table(None),
            locals: program.locals.table(None),
            functions: program.functions.table(None),
            bundled: FxHashMap::default(),
            split_globals: None,
            patch_functions: FxHashSet::default(),
            outlined: FxHashMap::default(),
            linked_structs: FxHashSet::default(),
            initializers: FxHashMap::default(),
            specialisations: FxHashMap::default(),
            vulkan: vulkan::Vulkan::default(),
            waiting: Vec::new(),
            helper_flag: None,
            partitioning: None,
            last_load: None,
            span: Span::default(),
            depth: 0,
            steps: 0,
        }
    }
    fn module(&mut self, roots: &[Root], root_signature: Option<RootSignature>) -> Result<()> {
        let statements = self.reach.functions.iter().map(|&id| self.program.body(id).len());
        self.b.reserve(8 * statements.sum::<usize>());
        self.partitioning = self.shared_partitioning(roots)?;
        match self.options.denormals {
            Some(Denormals::Preserve) => self.b.set_denormals(dixel_ir::Denormals::Preserve),
            Some(Denormals::FlushToZero) => self.b.set_denormals(dixel_ir::Denormals::Flush),
            Some(Denormals::Any) | None => {}
        }
        self.declare_globals()?;
        for position in 0..self.reach.functions.len() {
            self.define(self.reach.functions[position])?;
        }
        self.define_initializers(roots)?;
        for root in roots {
            self.at(self.program.functions[root.function].span);
            match root.stage {
                Some(stage) => self.entry_point(root, stage, root_signature.clone())?,
                None => self.export(root)?,
            }
            if self.is_also_function(root) {
                self.export(root)?;
            }
        }
        self.subobjects()
    }

    /// Whether anything is to be done for a debugger.
    fn shows_variables(&self) -> bool {
        self.options.describes_source || !self.target.optimizes()
    }

    #[inline]
    fn at(&mut self, span: Span) {
        self.span = span;
        self.b.set_place(span.into());
    }

    /// Tells that the current construct gives DXC's result, which is not what the source says.
    #[cold]
    fn warn_of_fault(&mut self, message: impl std::fmt::Display) {
        if self.warned.insert(self.span.first) {
            self.reports.warn(&self.options.text, Warning::DxcFault, self.span, format_args!("as in DXC, {message}"));
        }
    }

    #[inline]
    fn op(&mut self, op: Op, operands: &[Value]) -> Result<Value> {
        self.b.push(op, Type::VOID, operands)
    }

    /// Runs a step that may lead back to itself, within the limits on the stack and on work.
    #[inline]
    fn nested<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        ensure!(
            self.depth < limits::CONVERSION_DEPTH,
            Limit,
            "expressions and specialised calls nest more than {} deep",
            limits::CONVERSION_DEPTH
        );
        self.spend(1)?;
        self.depth += 1;
        let result = step(self);
        self.depth -= 1;
        result
    }

    #[inline]
    fn spend(&mut self, steps: u32) -> Result<()> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > limits::CONVERSION_STEPS {
            bail!(
                Limit,
                "the shader has more than {} parts once calls are specialised and copies expanded",
                limits::CONVERSION_STEPS
            );
        }
        Ok(())
    }

    /// Runs a store or return that is `precise` or not.
    fn precisely<T>(&mut self, is_precise: bool, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.b.set_precise(is_precise || self.options.ieee_strict);
        let result = step(self);
        self.b.set_precise(self.options.ieee_strict);
        result
    }
}
