//! Checks, lists and signs DXIL containers from any compiler, without Microsoft's DLL.
//!
//! `docs/validation.md` says which of Microsoft's rules are checked.
//!
//! ```
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let module = "dix 1\nfn @main()\nend\nentry @main = compute(threads: [1, 1, 1])".parse()?;
//! let mut container = dixel::Compiler::new().compile(&module, None, "cs_6_0".parse()?)?;
//! dixel::validation::validate(&container)?;
//!
//! container.pop();
//! let faults = dixel::validation::validate(&container).unwrap_err();
//! assert!(faults.iter().any(|fault| fault.rule() == Some("Container.ContentInvalid")));
//! # Ok(())
//! # }
//! ```

use std::path::Path;

#[cfg(feature = "debug-info")]
use dixel_container::{
    Container, PartName,
    debug::{Sources, pdb},
};
use dixel_validator_shim as shim;
pub use dixel_validator_shim::{Fault, Faults, Verdict};

use crate::{Code, Error, Result};

/// Checks a container's structure, digest, code and metadata, and its other parts against the code.
///
/// An unsigned container is invalid, as Direct3D refuses it; so is one for `lib_6_x`.
pub fn validate(container: &[u8]) -> Result<(), Faults> {
    shim::validate(container)
}

/// Checks all that [`validate`] does but the digest, and then writes the digest. An invalid container is left alone.
pub fn sign(container: &mut [u8]) -> Result<(), Faults> {
    shim::sign(container)
}

/// A listing in the form of DXC's: signatures and bindings as comments, then the module as LLVM's text.
///
/// The container need not be valid, as long as its bitcode can be read. If it has debug information, lines of source
/// stand above their code. With the feature `debug-info` it may be a PDB. The text is for people, and may change.
pub fn disassemble(container: &[u8]) -> Result<String> {
    #[cfg(feature = "debug-info")]
    if pdb::is_one(container) {
        let damaged = |error| Error::of(Code::Container, error);
        let container = pdb::read(container).map_err(damaged)?;
        let parts = Container::read(&container).map_err(damaged)?;
        let has_code = parts.part(PartName::DEBUG_PROGRAM).is_some();
        dixel_ir::ensure!(has_code, Container, "the PDB has no code, as is so under -Zs");
        let sources = Sources::read(&parts).map_err(damaged)?.unwrap_or_default();
        return shim::disassemble(&container, &sources.files).map_err(unreadable);
    }
    shim::disassemble(container, &[]).map_err(unreadable)
}

fn unreadable(fault: Fault) -> Error {
    Error::of(Code::Container, fault.message())
}

/// Runs the `dxv` in `folder`, Microsoft's own validator, on a temporary copy of the container. No shell is involved.
///
/// It is an error only if `dxv` cannot be run.
pub fn run_dxv(folder: impl AsRef<Path>, container: &[u8]) -> Result<Verdict> {
    shim::run_dxv(folder.as_ref(), container).map_err(|error| Error::of(Code::File, error))
}
