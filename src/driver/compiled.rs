//! What a compilation gives.

use std::path::PathBuf;

use dixel_container::{
    Container, PartName,
    digest::shader_hash,
    program::{self, Program},
};

use super::parts;
use crate::{Diagnostic, Result, ir::Module, reflection::Reflection};

/// What [`Compiler::compile_source`](crate::Compiler::compile_source) made.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Compiled {
    /// The container, or whichever other [`Product`](crate::Product) was asked for.
    pub output: Vec<u8>,
    /// The warnings and notes, as the command prints them.
    pub warnings: String,
    /// The files that the output depends on: the shader, its includes, and each `@file`.
    pub opened: Vec<PathBuf>,
    pub(super) diagnostics: Vec<Diagnostic>,
    /// The container with all its parts, if `output` lacks some.
    pub(super) unstripped: Option<Vec<u8>>,
    #[cfg(feature = "debug-info")]
    pub(super) pdb: Option<dixel_dxil_writer::debug::Pdb>,
    /// For a permutation with the same tokens.
    #[cfg(feature = "hlsl")]
    pub(super) token_warnings: dixel_hlsl::Warnings,
}

impl Compiled {
    /// The warnings and notes, as data.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The shader's hash, by which PIX and pipeline caches know it: the MD5 of its bitcode, or under `-Zss` of
    /// that with its debug information.
    ///
    /// `None` if the output is no shader.
    pub fn hash(&self) -> Option<[u8; 16]> {
        self.hash_data()?.last_chunk().copied()
    }

    /// The hash after four bytes of flags, as `-Fsh` writes it.
    pub fn hash_data(&self) -> Option<Vec<u8>> {
        let container = self.container()?;
        if let Some(part) = container.part(PartName::HASH) {
            return Some(part.to_vec());
        }
        let mut part = Vec::new();
        program::write_hash(&mut part, shader_hash(Program::read(container.part(PartName::PROGRAM)?).ok()?.bitcode));
        Some(part)
    }

    /// What the container says about its shader, as [`reflect`](crate::reflect) gives it.
    pub fn reflection(&self) -> Result<Reflection> {
        crate::reflect(self.whole())
    }

    /// The bytes that Direct3D's reflection reads apart from a container, as `-Fre` writes them.
    ///
    /// `None` if the output is no shader.
    pub fn reflection_data(&self) -> Option<Vec<u8>> {
        parts::reflection_data(&self.container()?)
    }

    /// The root signature as a container of its own, which `CreateRootSignature` takes, even if it was stripped.
    pub fn root_signature(&self) -> Option<Vec<u8>> {
        self.container()?.part(PartName::ROOT_SIGNATURE)?;
        parts::keeping(self.whole(), |name| name == PartName::ROOT_SIGNATURE).ok()
    }

    /// The PDB file, if [debug information](crate::Options::with_debug_info) was asked for. Each call packs it anew.
    #[cfg(feature = "debug-info")]
    pub fn pdb(&self) -> Option<Vec<u8>> {
        self.pdb.as_ref().map(|pdb| pdb.to_bytes())
    }

    /// The name by which debuggers look for the PDB: that of `-Fd`, or else the shader's hash and `.pdb`.
    #[cfg(feature = "debug-info")]
    pub fn pdb_name(&self) -> Option<&str> {
        self.pdb.as_ref().map(|pdb| &*pdb.name)
    }

    fn whole(&self) -> &[u8] {
        self.unstripped.as_ref().unwrap_or(&self.output)
    }

    fn container(&self) -> Option<Container<'_>> {
        Container::read(self.whole()).ok()
    }
}

/// A source that has been turned into the IR.
#[derive(Clone, Debug)]
pub struct Translated {
    pub(super) module: Module,
    pub(super) diagnostics: Vec<Diagnostic>,
    pub(super) opened: Vec<PathBuf>,
}

impl Translated {
    /// The module. It remembers its source, so that later errors have a file and line.
    pub fn module(&self) -> &Module {
        &self.module
    }

    /// The module alone.
    pub fn into_module(self) -> Module {
        self.module
    }

    /// The warnings and notes.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The files that the module depends on: the shader, then its includes.
    pub fn opened(&self) -> &[PathBuf] {
        &self.opened
    }
}
