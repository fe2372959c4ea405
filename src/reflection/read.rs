//! From a container's bytes to its reflection.

use dixel_container::reflection::Records;

use super::Reflection;
use crate::{Code, Error, Result};

/// Reads what a DXIL container from any compiler says about its shader.
///
/// With the `validator` feature, the bytes may also be a separate reflection output, as `-Fre` writes it.
pub fn reflect(container: &[u8]) -> Result<Reflection> {
    let records = Records::read(container).map_err(|error| Error::of(Code::Container, error))?;
    #[cfg(feature = "validator")]
    return super::decode::decode(records);
    #[cfg(not(feature = "validator"))]
    match records.pipeline {
        Some(_) => Ok(Reflection::of_records(records)),
        None => Err(Error::of(Code::Unsupported, "a separate reflection output needs dixel's `validator` feature")),
    }
}
