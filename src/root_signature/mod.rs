//! Root signatures: to read, to write, to derive from shaders, and to embed in one.
//!
//! ```
//! # fn main() -> dixel::Result<()> {
//! use dixel::{ir::Module, root_signature};
//!
//! let mut module: Module = "dix 1
//!     resource @counts: raw_buffer(writable) = binding(space: 0, register: 3)
//!     fn @main()
//!         buffer_store @counts, 0, 1
//!     end
//!     entry @main = compute(threads: [1, 1, 1])".parse()?;
//! let derived = root_signature::of_module(&module, None, "cs_6_0".parse()?)?;
//! module.set_root_signature(&derived)?;
//! let for_direct3d = root_signature::serialize(&derived)?;
//! assert_eq!(root_signature::deserialize(&for_direct3d)?, derived);
//! # Ok(())
//! # }
//! ```

mod derive;

pub use derive::{of_module, of_shaders};
use dixel_container::{Assembler, Container, PartName, digest, root_signature as part};
pub use dixel_spec::root_signature::{
    AddressMode, BorderColor, Comparison, DescriptorFlags, DescriptorRange, Filter, Reduction, RootFlags,
    RootParameter, RootParameterKind, RootSignature, RootSignatureVersion, StaticSampler, Visibility,
};

use crate::{Code, Error, Result};

/// Reads the language of HLSL's `[RootSignature("…")]`, as in `CBV(b0), DescriptorTable(SRV(t0))`.
#[cfg(feature = "hlsl")]
pub fn parse(text: &str, version: RootSignatureVersion) -> Result<RootSignature> {
    let signature = dixel_hlsl::parse_root_signature(text, version);
    let signature = signature.map_err(|error| error.or_code(Code::RootSignature))?;
    dixel_ir::check_root_signature(&signature).map(|()| signature)
}

/// The bytes that `CreateRootSignature` takes: a container of only this.
pub fn serialize(signature: &RootSignature) -> Result<Vec<u8>> {
    dixel_ir::check_root_signature(signature)?;
    let mut assembler = Assembler::default();
    assembler.part(PartName::ROOT_SIGNATURE, |out| part::write(out, signature));
    Ok(assembler.finish())
}

/// The root signature in a container, which may hold a shader too.
pub fn deserialize(container: &[u8]) -> Result<RootSignature> {
    let damaged = |error| Error::of(Code::Container, error);
    let bytes = Container::read(container).map_err(damaged)?.part(PartName::ROOT_SIGNATURE);
    part::read_part(bytes.ok_or_else(|| Error::of(Code::Container, "the container has no root signature"))?)
        .map_err(damaged)
}

/// A digest that is the same for root signatures that serialise alike, by which pipelines can share one.
pub fn hash(signature: &RootSignature) -> [u8; 16] {
    let mut bytes = Vec::new();
    part::write(&mut bytes, signature);
    digest::shader_hash(&bytes)
}
