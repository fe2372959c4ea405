//! Reading what a PDB or a container from any compiler says of how its shader was made.
//!
//! ```
//! # fn main() -> dixel::Result<()> {
//! use dixel::{Compiler, DebugInfo, Options, Source};
//!
//! let text = "[numthreads(SIZE, 1, 1)] void main() {}";
//! let options = Options::new("cs_6_0".parse()?).with_define("SIZE", 64).with_debug_info(DebugInfo::Separate);
//! let compiled = Compiler::new().compile_source(Source::memory("fill.hlsl", text), &options)?;
//! let origin = dixel::debug::origin(&compiled.pdb().expect("it was asked for"))?;
//! assert_eq!(origin.files, [("fill.hlsl".into(), text.into())]);
//! assert!(origin.arguments.contains(&("D".into(), "SIZE=64".into())));
//! # Ok(())
//! # }
//! ```

use std::borrow::Cow;

use dixel_container::{
    Container, ContainerError,
    debug::{Sources, Version, pdb, read_name},
};

use crate::{Code, Error, Result};

/// How a shader was made. What its container or PDB does not say is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Origin {
    /// The name and text of each source, the main one first.
    pub files: Vec<(String, String)>,
    /// The name of each flag, without its dash, and its value. A path that belongs to no flag has no name.
    pub arguments: Vec<(String, String)>,
    /// The name by which debuggers look for the PDB.
    pub pdb_name: Option<String>,
    /// What compiled it.
    pub compiler: Option<CompilerVersion>,
}

/// A compiler, as DXC's version interfaces describe it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CompilerVersion {
    /// The major and minor number of the last DXIL that it writes.
    pub numbers: [u32; 2],
    /// DXC's flags for a debug or internal build.
    pub flags: u32,
    /// How many commits it has.
    pub commit_count: u32,
    /// Its last commit.
    pub commit: String,
    /// Its name and release.
    pub description: String,
}

fn damaged(error: ContainerError) -> Error {
    Error::of(Code::Container, error)
}

/// The container inside a PDB. Anything else is given back as it is.
pub fn container(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    if pdb::is_one(bytes) { pdb::read(bytes).map(Cow::from).map_err(damaged) } else { Ok(bytes.into()) }
}

/// Reads a PDB, or a container.
pub fn origin(bytes: &[u8]) -> Result<Origin> {
    let bytes = container(bytes)?;
    let container = Container::read(&bytes).map_err(damaged)?;
    let Sources { files, arguments } = match Sources::read(&container).map_err(damaged)? {
        Some(sources) => sources,
        None => sources_in_module(&container)?,
    };
    let compiler = Version::read(&container).map_err(damaged)?.map(|version| CompilerVersion {
        numbers: [version.major, version.minor].map(u32::from),
        flags: version.flags,
        commit_count: version.commit_count,
        commit: version.commit.to_owned(),
        description: version.description.to_owned(),
    });
    Ok(Origin { files, arguments, pdb_name: read_name(&container).map_err(damaged)?.map(str::to_owned), compiler })
}

fn sources_in_module(container: &Container) -> Result<Sources> {
    let embedded = dixel_validator_shim::embedded_sources(container);
    let embedded = embedded.map_err(|fault| Error::of(Code::Container, fault.message()))?;
    Ok(Sources { files: embedded.files, arguments: crate::arguments::pairs(&embedded.words) })
}
