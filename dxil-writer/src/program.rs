//! What a target asks of a module: one entry point, or a library of all of them.

use dixel_ir::{Contents, EntryPoint, Error, Function, FunctionData, Pipeline, Result, Set, ensure};
use dixel_spec::{
    node::{Launch, Node},
    pipeline::{GeometryInput, InputPrimitive},
    triple::{ShaderModel, Stage, Stages, Target, ValidatorVersion},
};

use crate::{nodes, signature::Signatures};

pub struct Program<'a> {
    pub ir: &'a Contents,
    pub target: Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Entry,
    PatchConstants,
    Export,
    /// A function that only its own library calls.
    Outlined,
}

/// A function that becomes one in the output. The others are inlined.
pub struct Unit<'a> {
    pub function: Function,
    pub role: Role,
    pub entry: Option<&'a EntryPoint>,
    pub signatures: Signatures<'a>,
    pub node: Option<Box<Node>>,
}

impl Unit<'_> {
    /// A function that is no part of a shader.
    pub fn plain(function: Function, role: Role) -> Self {
        Self { function, role, entry: None, signatures: Signatures::default(), node: None }
    }

    /// Whether it may use groupshared memory and wait for other threads. A plain function leaves that to its callers.
    pub fn has_group(&self) -> bool {
        let is_lone_thread = matches!(self.pipeline(), Some(Pipeline::Node { launch: Launch::Thread, .. }));
        Stages::THREAD_GROUP.and(&[Stage::Library]).contains(self.stage()) && !is_lone_thread
    }

    pub fn pipeline(&self) -> Option<Pipeline> {
        self.entry.map(|entry| entry.pipeline)
    }

    pub fn stage(&self) -> Stage {
        self.pipeline().map_or(Stage::Library, Pipeline::stage)
    }
}

impl Program<'_> {
    pub fn keeps_names(&self) -> bool {
        self.ir.keeps_names && self.target.reflects()
    }

    pub fn is_library(&self) -> bool {
        self.target.stage() == Stage::Library
    }
}

/// Lists the functions to emit. A hull shader's patch-constant function comes just before it. Lowering adds the
/// outlined functions that they turn out to call.
pub fn select<'a>(ir: &'a Contents, name: Option<&str>, target: Target, units: &mut Vec<Unit<'a>>) -> Result<()> {
    let is_library = target.stage() == Stage::Library;
    let entries = if is_library && name.is_none() {
        &ir.entry_points
    } else {
        std::slice::from_ref(ir.entry_point(name, target.stage())?)
    };
    for entry in entries {
        check_entry(ir, entry, target).map_err(|error| error.at(ir.function(entry.function).span))?;
        let signatures = Signatures::new(ir, entry, target)?;
        if let Pipeline::Hull { patch_constants: function, .. } = entry.pipeline {
            units.push(Unit {
                function,
                role: Role::PatchConstants,
                entry: Some(entry),
                signatures: signatures.clone(),
                node: None,
            });
        }
        units.push(Unit {
            function: entry.function,
            role: Role::Entry,
            entry: Some(entry),
            signatures,
            node: nodes::describe(ir, entry, target),
        });
    }
    if is_library {
        let fits = ir.subobjects.is_empty() || target.follows(ValidatorVersion::V1_4);
        ensure!(fits, Target, "subobjects need validator version 1.4, not {}", target.validator_version());
        units.extend(ir.exports.iter().map(|&function| Unit::plain(function, Role::Export)));
    }
    let model = target.shader_model();
    ensure!(
        ir.denormals.is_none() || model >= ShaderModel::V6_2,
        Target,
        "a mode for denormals needs shader model 6.2, not {model}"
    );
    Ok(())
}

/// The symbols that the writer and DXIL make up all have a dot, and mangling gives `@` a meaning.
pub fn check_symbols(ir: &Contents, units: &[Unit]) -> Result<()> {
    let mut taken = Set::default();
    let is_alone = units.len() == 1 && !ir.functions.iter().any(|function| function.is_imported());
    let imports = ir.functions.iter().filter(|function| function.is_imported());
    for FunctionData { name, symbol, span, .. } in units.iter().map(|unit| ir.function(unit.function)).chain(imports) {
        let name = symbol.as_ref().unwrap_or(name);
        let problem = if symbol.is_none() && name.contains(['.', '@']) {
            "it cannot hold `.` or `@`"
        } else if is_alone || taken.insert(name) {
            continue;
        } else {
            "it cannot stand for two functions"
        };
        return Err(Error::new(format_args!("`{name}` becomes a symbol, so {problem}")).at(*span));
    }
    Ok(())
}

pub fn input_primitive(entry: &EntryPoint, input: GeometryInput) -> InputPrimitive {
    entry.input_patch.map_or(input.into(), InputPrimitive::patch)
}

/// The lowest model that an entry point's declaration allows, and what in it asks for that.
pub fn first_model(entry: &EntryPoint) -> (ShaderModel, &'static str) {
    match entry.wave_size {
        Some(size) if size.min != size.max => (ShaderModel::V6_8, "range of wave sizes"),
        Some(_) if entry.pipeline.stage() != Stage::Node => (ShaderModel::V6_6, "wave size"),
        _ => (entry.pipeline.stage().first_model().max(ShaderModel::V6_0), "stage"),
    }
}

fn check_entry(ir: &Contents, entry: &EntryPoint, target: Target) -> Result<()> {
    let ((needed, cause), model, name) = (first_model(entry), target.shader_model(), &ir.function(entry.function).name);
    ensure!(model >= needed, Target, "the {cause} of `{name}` needs shader model {needed}, not {model}");
    let fits = !entry.helper_lanes_in_waves || model >= ShaderModel::V6_7;
    ensure!(fits, Target, "helper lanes in the waves of `{name}` need shader model 6.7, not {model}");
    let fits = entry.root_signature.is_none() || target.stage() != Stage::Library;
    ensure!(fits, RootSignature, "`{name}` has a root signature, which a library can carry only as a subobject");
    Ok(())
}
