//! From dixel's IR to a signed DXIL container: lowering, binding, facts, metadata and the LLVM 3.7 bitcode writer.
//!
//! This crate is internal to `dixel` and promises no stable API.

mod bind;
mod bitcode;
#[cfg(feature = "debug-info")]
pub mod debug;
mod describe;
mod facts;
mod low;
mod lower;
mod nodes;
mod packing;
mod program;
mod quirks;
mod resource_types;
mod signature;

use dixel_container::{Assembler, PartName, digest::shader_hash};
use dixel_ir::{Contents, Module, Result};
use dixel_legalise::Legaliser;
use dixel_spec::triple::{Target, ValidatorVersion};

use crate::{
    bitcode::Writer,
    facts::{Code, Facts},
    program::Program,
};

/// The compiler's name in what it writes.
const IDENTITY: &str = concat!("dixel ", env!("CARGO_PKG_VERSION"));

/// Holds its buffers between compilations.
#[derive(Default)]
pub struct Backend {
    legaliser: Legaliser,
    builder: low::Builder,
    scratch: lower::Scratch,
    /// By unit.
    functions: Vec<low::Val>,
    views: bind::Views,
    facts: facts::Scratch,
    #[cfg(debug_assertions)]
    verifier: low::Verifier,
    writer: Writer,
    assembler: Assembler,
    /// How many values the module had before its handles were expanded.
    lowered_values: usize,
}

fn is_signed(target: Target) -> bool {
    target.validator_version() != ValidatorVersion::NONE
}

impl Backend {
    /// `entry` names the entry point, if the module has several for the target's stage.
    pub fn compile(&mut self, module: &Module, entry: Option<&str>, target: Target) -> Result<Vec<u8>> {
        let (program, facts) = self.analyse(Contents::of(module), entry, target)?;
        self.facts.take_back(facts);
        let target = program.target;
        let write = if program.keeps_names() { Writer::write_again } else { Writer::write };
        let bitcode = write(&mut self.writer, &self.builder, target);
        if target.follows(ValidatorVersion::V1_5) {
            if is_signed(target) {
                return Ok(self.assembler.finish_with_program(target, bitcode));
            }
            self.assembler.part(PartName::HASH, |out| dixel_container::program::write_hash(out, shader_hash(bitcode)));
        }
        self.assembler.part(PartName::PROGRAM, |out| dixel_container::program::write(out, target, bitcode));
        Ok(self.finish(target))
    }

    fn finish(&mut self, target: Target) -> Vec<u8> {
        if is_signed(target) { self.assembler.finish() } else { self.assembler.finish_unsigned() }
    }

    /// Everything before the bitcode, which must be written for the target that this gives back.
    /// Public so that benchmarks can time it apart.
    pub fn lower(&mut self, module: &Module, entry: Option<&str>, target: Target) -> Result<Target> {
        self.analyse(Contents::of(module), entry, target).map(|(program, _)| program.target)
    }

    fn analyse<'a>(
        &mut self,
        ir: &'a Contents,
        entry: Option<&str>,
        target: Target,
    ) -> Result<(Program<'a>, Facts<'a>)> {
        let target = ir.adjust_target(target);
        let mut units = self.facts.spare_units();
        program::select(ir, entry, target, &mut units)?;
        let functions = &mut self.functions;
        lower::lower(ir, target, &mut units, &mut self.legaliser, &mut self.builder, &mut self.scratch, functions)?;
        program::check_symbols(ir, &units)?;
        self.builder.sweep();
        if target.optimizes() {
            functions.iter().for_each(|&function| self.builder.multiply_by_reciprocals(function));
        }
        let program = Program { ir, target: facts::settle_target(target, &units, functions, &self.builder) };
        self.lowered_values = self.builder.value_count();
        let resources = bind::bind(&program, functions, &mut self.builder, &mut self.views)?;
        let code = Code { module: &self.builder, functions, imports: &self.scratch.imports, views: &self.views };
        let facts = Facts::collect(&program, units, &code, resources, &mut self.facts)?;
        self.describe(&program, &facts);
        #[cfg(debug_assertions)]
        if let Err(fault) = self.verifier.verify(&self.builder) {
            panic!("lowering made unsound code: {fault}");
        }
        Ok((program, facts))
    }

    /// Writes the module's metadata, and the parts that come before the program.
    fn describe(&mut self, program: &Program, facts: &Facts) {
        let Self { builder: module, scratch, writer, assembler, .. } = self;
        assembler.clear();
        describe::parts(program, facts, module, assembler);
        // It makes a type, which reflection must have for the program to share its table.
        let view_state = describe::view_state(program, facts, module);
        let start = if program.keeps_names() {
            describe::reflection_part(program, facts, module, &scratch.handles, writer, assembler)
        } else {
            None
        };
        describe::metadata(program, facts, start, view_state, module);
    }

    /// The bitcode of the module that was lowered last.
    pub fn write_bitcode(&mut self, target: Target) -> &[u8] {
        self.writer.write(&self.builder, target)
    }

    /// How many instructions the module that was lowered last has.
    pub fn instruction_count(&self) -> usize {
        let values = self.builder.functions.iter().flat_map(|function| self.builder.body(function.value));
        values.filter(|&&value| self.builder[value].op != low::Op::Label).count()
    }
}
