//! `IDxcValidator` and 2, which sign what they find valid.

use std::ops::Range;

use dixel::{container::Part, validation::Fault};

use crate::{
    blob::Blob,
    com::{Borrowed, Buffer, Class, HResult, In, Interface, Object, Out, Status, Unknown, interface},
    container::ROOT_SIGNATURE,
    result::{Kind, Outcome},
    version,
};

const IN_PLACE: u32 = 1;
const ROOT_SIGNATURE_ONLY: u32 = 2;
const MODULE_ONLY: u32 = 4;
/// A container's mark and digest.
const SIGNED_BYTES: Range<usize> = 0..20;

pub struct Validator;

impl Class for Validator {
    const INTERFACES: &[Interface] = &[
        interface![VALIDATOR, VALIDATOR_2; Self::validate, Self::validate_with_debug],
        interface![VERSION_INFO; version::numbers, version::flags],
    ];
}

impl Validator {
    fn validate(&self, blob: Borrowed, flags: u32, out: Out<Option<Unknown>>) -> Status {
        let (out, blob) = (out.cleared(HResult::INVALID_ARGUMENT)?, blob.or(HResult::INVALID_ARGUMENT)?);
        HResult::INVALID_ARGUMENT.unless(flags <= MODULE_ONLY)?;
        HResult::NOT_IMPLEMENTED.unless(flags != MODULE_ONLY)?;
        let mut container = blob.bytes().to_vec();
        let outcome = match sign(&mut container, flags & ROOT_SIGNATURE_ONLY != 0) {
            Ok(()) if flags & IN_PLACE != 0 => {
                blob.memory().fill(&container[SIGNED_BYTES]);
                success(blob.clone())
            }
            Ok(()) => success(Blob::data(container)),
            Err(refusal) => refusal,
        };
        out.give(Object::create(outcome))
    }

    /// The debug module would only add places in the source to the messages.
    fn validate_with_debug(&self, blob: Borrowed, flags: u32, debug: In<Buffer>, out: Out<Option<Unknown>>) -> Status {
        let out = out.cleared(HResult::INVALID_ARGUMENT)?;
        if let Some(debug) = debug.get() {
            HResult::INVALID_ARGUMENT.unless(!debug.bytes()?.is_empty())?;
        }
        self.validate(blob, flags, out)
    }
}

fn success(container: Unknown) -> Outcome {
    Outcome::new(HResult::OK, Kind::OBJECT).with(Kind::OBJECT, container).with(Kind::ERRORS, Blob::utf8(""))
}

/// The whole container is validated even if it is only for its root signature, but the codes are then that one's.
pub fn sign(container: &mut [u8], is_for_root_signature: bool) -> Result<(), Outcome> {
    let refusal = |status, causes: String| Outcome::refusal(status, format!("{causes}Validation failed.\n"));
    let has_root_signature = |parts: Vec<Part>| parts.iter().any(|part| part.name == ROOT_SIGNATURE);
    let form = dixel::container::parts(container).map(has_root_signature).ok();
    if is_for_root_signature && form == Some(false) {
        return Err(refusal(HResult::MISSING_PART, "error: the container has no root signature\n".into()));
    }
    let Err(faults) = dixel::validation::sign(container) else { return Ok(()) };
    let is_of_container = |fault: &Fault| fault.rule().is_some_and(|rule| rule.starts_with("Container."));
    let status = match (form, is_for_root_signature) {
        (Some(_), true) => HResult::INCORRECT_ROOT_SIGNATURE,
        (Some(_), false) if faults.iter().all(is_of_container) => HResult::MALFORMED_CONTAINER,
        (None, false) => HResult::CONTAINER_INVALID,
        _ => HResult::VERIFICATION_FAILED,
    };
    Err(refusal(status, faults.iter().map(|fault| format!("error: {fault}\n")).collect()))
}
