//! Payload access qualifiers as terms.

use dixel_spec::{
    Coded,
    payload::{PayloadAccess, PayloadUse},
};

use super::{list, term::Term};
use crate::Result;

pub fn write(access: &PayloadAccess) -> String {
    let stages = |usage| list(access.stages(usage).map(|stage| stage.to_string()));
    format!("access(read: {}, write: {})", stages(PayloadUse::Read), stages(PayloadUse::Write))
}

pub fn read(term: &mut Term) -> Result<PayloadAccess> {
    if term.head.text != "access" {
        return Err(term.head.unexpected("`access`"));
    }
    let mut access = PayloadAccess::default();
    for &usage in PayloadUse::ALL {
        for stage in term.field(usage.name(), |stages| stages.list(Term::named))? {
            access.allow(usage, stage);
        }
    }
    Ok(access)
}
