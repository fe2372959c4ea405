//! DXIL's rules for a module.

mod annotations;
mod arguments;
mod attachments;
mod buffers;
mod call_graph;
mod calls;
mod declarations;
mod entries;
mod flow;
mod graph;
mod handles;
mod instructions;
mod mesh;
mod metadata;
mod needs;
mod overloads;
mod packing;
mod rays;
mod resources;
mod signatures;
mod textures;
mod varyings;

use std::fmt::Display;

use dixel_spec::{resource::ResourceClass, triple::Stage};
pub use needs::Needs;

use self::{flow::Flow, varyings::Accesses};
use crate::{
    module::{FunctionId, GlobalId, Inst, InstId, Module, ValueId},
    operations::Operation,
    report::Report,
    rule::{Meta, Rule},
    shader::{Entry, Resource, Shader, State},
    shapes::Shapes,
};

/// What the code turns out to do, which the container's other parts must agree with.
pub struct Findings {
    /// By function.
    pub needs: Vec<Needs>,
    /// By function: the variables that it mentions, and the functions that it calls other than operations, sorted.
    pub globals: Vec<Vec<GlobalId>>,
    pub callees: Vec<Vec<FunctionId>>,
    /// By UAV.
    pub has_atomic_64: Vec<bool>,
    pub groupshared_bytes: u64,
    /// By global: its size if it is groupshared, and otherwise zero.
    pub shared_sizes: Vec<u64>,
}

/// What every check may look at.
struct Checker<'a> {
    module: &'a Module,
    shader: &'a Shader<'a>,
    report: &'a Report,
    shapes: Shapes,
    /// By instruction, and only for a call that has the right signature, so that its arguments can be named.
    operations: Vec<Option<&'static Operation>>,
    /// By function: the index of the entry point that it is, or whose patch constants it computes.
    roles: Vec<Option<usize>>,
    /// By global.
    resources: Vec<Option<&'a Resource<'a>>>,
}

/// What the walk over the code collects.
struct Seen {
    findings: Findings,
    /// By value.
    is_used: Vec<bool>,
    /// By entry point.
    accesses: Vec<Accesses>,
    /// By UAV: whether its counter is incremented, once it is changed at all.
    counts_up: Vec<Option<bool>>,
}

/// `has_tier_1_1_subobject` is what RDAT adds to a library's flags before validator 1.8.
pub fn check(module: &Module, shader: &Shader, has_tier_1_1_subobject: bool, report: &Report) -> Findings {
    let mut checker = Checker {
        module,
        shader,
        report,
        shapes: Shapes::new(module, shader),
        operations: Vec::new(),
        roles: roles(module, shader, report),
        resources: vec![None; module.globals.len()],
    };
    checker.map_resources();
    checker.operations = checker.resolve_operations();
    let mut seen = Seen::new(module, shader);

    checker.named_metadata();
    checker.resource_records();
    let mut flow = Flow::default();
    for function in module.definitions() {
        flow.analyse(&checker, function);
        checker.body(function, &flow, &mut seen);
        checker.mesh_calls(function, &flow);
        checker.completed_records(function, &flow);
    }
    checker.declarations(&mut seen);
    checker.complete_needs(&mut seen.findings, has_tier_1_1_subobject);
    checker.share_patch_functions(&mut seen.accesses);
    for (entry, accesses) in shader.entries.iter().zip(&seen.accesses) {
        checker.entry(entry);
        checker.node_inputs(entry);
        checker.signatures(entry, accesses);
    }
    seen.findings
}

fn roles(module: &Module, shader: &Shader, report: &Report) -> Vec<Option<usize>> {
    let mut roles = vec![None; module.functions.len()];
    for (index, entry) in shader.entries.iter().enumerate() {
        let is_new = roles[entry.function.index()].replace(index).is_none();
        let name = module.quote(module[entry.function].name);
        report.require(is_new, Meta::WellFormed, format_args!("{name} is listed twice as an entry point"));
    }
    for (index, entry) in shader.entries.iter().enumerate() {
        if let State::Hull { patch_function, .. } = entry.state {
            roles[patch_function.index()].get_or_insert(index);
        }
    }
    roles
}

impl Seen {
    fn new(module: &Module, shader: &Shader) -> Self {
        let (functions, uavs) = (module.functions.len(), shader.resources(ResourceClass::Uav));
        Self {
            findings: Findings {
                needs: vec![Needs::default(); functions],
                globals: vec![Vec::new(); functions],
                callees: vec![Vec::new(); functions],
                has_atomic_64: uavs.iter().map(|uav| uav.uses_atomic_64).collect(),
                groupshared_bytes: 0,
                shared_sizes: Vec::new(),
            },
            is_used: vec![false; module.values.len()],
            accesses: shader.entries.iter().map(Accesses::new).collect(),
            counts_up: vec![None; uavs.len()],
        }
    }
}

impl<'a> Checker<'a> {
    /// The entry point that a function is, or whose patch constants it computes.
    fn role(&self, function: FunctionId) -> Option<&'a Entry<'a>> {
        self.roles[function.index()].map(|index| &self.shader.entries[index])
    }

    fn entry_of(&self, function: FunctionId) -> Option<&'a Entry<'a>> {
        self.role(function).filter(|entry| entry.function == function)
    }

    fn stage_of(&self, function: FunctionId) -> Stage {
        self.role(function).map_or(self.shader.stage, |entry| entry.stage)
    }

    fn site(&'a self, function: FunctionId, id: InstId) -> Site<'a> {
        let inst = &self.module[id];
        Site { checker: self, module: self.module, function, id, inst, operands: &self.module[inst.operands] }
    }
}

/// One instruction under inspection.
#[derive(Clone, Copy)]
struct Site<'a> {
    checker: &'a Checker<'a>,
    module: &'a Module,
    function: FunctionId,
    id: InstId,
    inst: &'a Inst,
    /// For an operation, the opcode comes first.
    operands: &'a [ValueId],
}

impl Site<'_> {
    fn fault(&self, rule: impl Into<Rule>, message: impl Display) {
        self.checker.report.add_at(Some((self.function, self.id)), rule.into(), &message);
    }

    #[inline]
    fn require(&self, holds: bool, rule: impl Into<Rule>, message: impl Display) {
        if !holds {
            self.fault(rule, message);
        }
    }
}
