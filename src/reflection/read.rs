//! From a container's bytes to its reflection.

use dixel_container::reflection::Records;

use super::Reflection;
use crate::{Code, Error, Result};

/// Reads what a DXIL container from any compiler says about its shader.
///
/// With the `validator` feature, the bytes may also be a separate reflection output, as `-Fre` writes it. With
/// `debug-info` too, they may be a PDB.
pub fn reflect(container: &[u8]) -> Result<Reflection> {
    #[cfg(feature = "debug-info")]
    if let Some(apart) = crate::driver::reflection_of_pdb(container)? {
        return reflect(&apart);
    }
    let records = Records::read(container).map_err(|error| Error::of(Code::Container, error))?;
    #[cfg(feature = "validator")]
    return super::decode::decode(records);
    #[cfg(not(feature = "validator"))]
    match records.pipeline {
        Some(_) => Ok(Reflection::of_records(records)),
        None => Err(Error::of(Code::Unsupported, "a separate reflection output needs dixel's `validator` feature")),
    }
}
