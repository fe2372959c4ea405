//! What a target asks of a module: one entry point, or a library of all of them.

use dixel_ir::{Contents, EntryPoint, Function, Pipeline, Result, bail, ensure};
use dixel_spec::triple::{ShaderModel, Stage, Target};

use crate::signature::Signatures;

pub struct Program<'a> {
    pub ir: &'a Contents,
    pub target: Target,
    pub entries: Vec<(&'a EntryPoint, Signatures<'a>)>,
    no_signatures: Signatures<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Entry,
    PatchConstants,
    Export,
}

/// A function that becomes one in the output. The others are inlined.
pub struct Unit<'a> {
    pub function: Function,
    pub role: Role,
    pub entry: Option<&'a EntryPoint>,
    pub signatures: &'a Signatures<'a>,
}

impl Unit<'_> {
    pub fn pipeline(&self) -> Option<Pipeline> {
        self.entry.map(|entry| entry.pipeline)
    }

    pub fn stage(&self) -> Stage {
        self.pipeline().map_or(Stage::Library, Pipeline::stage)
    }
}

impl<'a> Program<'a> {
    pub fn select(ir: &'a Contents, name: Option<&str>, target: Target) -> Result<Self> {
        let chosen = match (target.stage(), name) {
            (Stage::Library, None) => ir.entry_points.iter().collect(),
            _ => vec![find_entry(ir, name, target.stage())?],
        };
        let entries = chosen.into_iter().map(|entry| {
            check_model(ir, entry, target.shader_model())
                .map_err(|error| error.at(ir.function(entry.function).span))?;
            Ok((entry, Signatures::new(ir, entry, target)?))
        });
        let program =
            Self { ir, target, entries: entries.collect::<Result<_>>()?, no_signatures: Signatures::default() };
        let has_subobjects = program.is_library() && !ir.subobjects.is_empty();
        let validator = target.validator_version();
        ensure!(
            !has_subobjects || target.follows(dixel_spec::triple::ValidatorVersion::V1_4),
            "subobjects need validator version 1.4, not {validator}"
        );
        if let Some((entry, _)) =
            program.entries.iter().find(|(entry, _)| entry.root_signature.is_some() && program.is_library())
        {
            bail!(
                "`{}` has a root signature, which a library can carry only as a subobject",
                ir.function(entry.function).name
            );
        }
        Ok(program)
    }

    pub fn is_library(&self) -> bool {
        self.target.stage() == Stage::Library
    }

    /// A hull shader's patch-constant function comes just before it.
    pub fn units(&self) -> Vec<Unit<'_>> {
        let mut units = Vec::new();
        for &(entry, ref signatures) in &self.entries {
            let unit = |function, role| Unit { function, role, entry: Some(entry), signatures };
            if let Pipeline::Hull { patch_constants, .. } = entry.pipeline {
                units.push(unit(patch_constants, Role::PatchConstants));
            }
            units.push(unit(entry.function, Role::Entry));
        }
        let exports = self.ir.exports.iter().filter(|_| self.is_library());
        units.extend(exports.map(|&function| Unit {
            function,
            role: Role::Export,
            entry: None,
            signatures: &self.no_signatures,
        }));
        units
    }
}

fn find_entry<'a>(ir: &'a Contents, name: Option<&str>, stage: Stage) -> Result<&'a EntryPoint> {
    let entries =
        ir.entry_points.iter().map(|entry| (ir.function(entry.function).name.as_str(), entry.pipeline.stage()));
    Ok(&ir.entry_points[dixel_ir::find_entry_point(&entries.collect::<Vec<_>>(), name, stage)?])
}

/// The lowest model that an entry point's declaration allows, and what in it asks for that.
pub fn first_model(entry: &EntryPoint) -> (ShaderModel, &'static str) {
    match entry.wave_size {
        Some(size) if size.min != size.max => (ShaderModel::V6_8, "range of wave sizes"),
        Some(_) => (ShaderModel::V6_6, "wave size"),
        None => (entry.pipeline.stage().first_model().max(ShaderModel::V6_0), "stage"),
    }
}

fn check_model(ir: &Contents, entry: &EntryPoint, model: ShaderModel) -> Result<()> {
    let (needed, cause) = first_model(entry);
    ensure!(
        model >= needed,
        "the {cause} of `{}` needs shader model {needed}, not {model}",
        ir.function(entry.function).name
    );
    Ok(())
}
