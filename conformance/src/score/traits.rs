//! What the scorer compares of two containers.

use std::collections::BTreeSet;

use dixel::reflection::Reflection;
use dixel_container::{Container, PartName, rdat::read_nodes};

use super::{Fault, Kind};

/// How the classes of `dx.op` with side effects begin, in lower case and without `raw` or `vector`.
const EFFECTS: [&str; 18] = [
    "allocatenodeoutputrecords",
    "atomic",
    "barrier",
    "bufferstore",
    "bufferupdatecounter",
    "discard",
    "dispatchmesh",
    "emit",
    "finishedcrossgroupsharing",
    "hitobject_invoke",
    "hitobject_traceray",
    "incrementoutputcount",
    "maybereorderthread",
    "outputcomplete",
    "store",
    "texturestore",
    "traceray",
    "writesamplerfeedback",
];

pub struct Traits {
    instructions: usize,
    /// Scalars in local arrays, and in private globals that are not constant.
    local_scalars: u64,
    effects: BTreeSet<String>,
    features: BTreeSet<&'static str>,
    /// What the runtime links by.
    interface: BTreeSet<String>,
}

pub fn instruction_count(container: &[u8]) -> usize {
    dixel::validation::disassemble(container).unwrap().lines().filter(|line| is_instruction(line)).count()
}

impl Traits {
    /// Only HLSL fixes the registers: naga's writer chooses its own for samplers and immediates.
    pub fn of(container: &[u8], with_registers: bool) -> Self {
        let listing = dixel::validation::disassemble(container).unwrap();
        let shader = dixel::reflect(container).unwrap();
        Self {
            instructions: listing.lines().filter(|line| is_instruction(line)).count(),
            local_scalars: listing.lines().filter_map(local_scalars).sum(),
            effects: listing.lines().filter_map(effect).collect(),
            features: shader.features.names().collect(),
            interface: interface(shader, with_registers).into_iter().chain(nodes(container)).collect(),
        }
    }

    pub fn size_against(&self, reference: &Self) -> f64 {
        self.instructions.max(1) as f64 / reference.instructions.max(1) as f64
    }

    pub fn faults_against(&self, reference: &Self) -> Vec<Fault> {
        let mut faults = Vec::new();
        if self.instructions == 0 && reference.instructions > 0 {
            faults.push(Fault::new(Kind::LostEffect, "there is no code"));
        } else if let Some(effect) = reference.effects.difference(&self.effects).next() {
            faults.push(Fault::new(Kind::LostEffect, effect));
        }
        if let Some(item) = self.interface.symmetric_difference(&reference.interface).next() {
            let owner = if self.interface.contains(item) { "dixel" } else { "DXC" };
            faults.push(Fault::new(Kind::OtherInterface, format_args!("only {owner} has {item}")));
        }
        if let Some(feature) = self.features.difference(&reference.features).next() {
            faults.push(Fault::new(Kind::ExtraFeature, feature));
        }
        if self.local_scalars > reference.local_scalars {
            let detail = format_args!("{} scalars, against {}", self.local_scalars, reference.local_scalars);
            faults.push(Fault::new(Kind::MoreLocalMemory, detail));
        }
        faults
    }
}

/// A switch's cases are indented further, and its last line is a bracket.
fn is_instruction(line: &str) -> bool {
    let is_marker =
        |code: &str| code.starts_with("call void @llvm.dbg") || code.starts_with("call void @llvm.lifetime");
    line.strip_prefix("  ").is_some_and(|code| !code.starts_with([' ', ']']) && !is_marker(code))
}

fn local_scalars(line: &str) -> Option<u64> {
    let starts = ["= alloca [", "= internal global [", "= internal unnamed_addr global ["];
    let (_, rest) = starts.iter().find_map(|start| line.split_once(start))?;
    rest.split_once(' ')?.0.parse().ok()
}

fn effect(line: &str) -> Option<String> {
    let (_, callee) = line.strip_prefix("  ")?.split_once(" @dx.op.")?;
    let class = callee.trim_start_matches("raw").split(['.', '(']).next()?.to_lowercase().replace("vector", "");
    EFFECTS.iter().any(|effect| class.starts_with(effect)).then_some(class)
}

fn interface(shader: Reflection, with_registers: bool) -> BTreeSet<String> {
    let mut items = BTreeSet::new();
    for (side, entries) in [("input", shader.inputs), ("output", shader.outputs), ("patch", shader.patch_or_primitive)]
    {
        for entry in entries {
            items.insert(format!(
                "{side} {}{} of {} in register {:?}, mask {}, stream {}, system value {}",
                entry.semantic.to_uppercase(),
                entry.index,
                entry.component_type,
                entry.register,
                entry.mask,
                entry.stream,
                entry.system_value,
            ));
        }
    }
    if with_registers {
        items.extend(shader.resources.iter().map(|it| format!("{:?} {:?} at {:?}", it.class, it.kind, it.binding)));
    }
    items
}

/// All that a work graph links its nodes by.
fn nodes(container: &[u8]) -> Vec<String> {
    let part = Container::read(container).unwrap().part(PartName::RUNTIME_DATA);
    let mut items = Vec::new();
    for (_, mut node) in part.map_or(Ok(Vec::new()), read_nodes).unwrap() {
        let ports = [std::mem::take(&mut node.inputs), std::mem::take(&mut node.outputs)].concat();
        let name = format!("{}[{}]", node.id.name, node.id.index);
        items.extend(ports.iter().enumerate().map(|(position, port)| format!("in {name} at {position} {port:?}")));
        items.push(format!("{node:?}"));
    }
    items
}
