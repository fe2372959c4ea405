//! DXC refuses what we call wrong, and accepts what we call unsupported.

#[path = "../../../tests/hlsl/table.rs"]
mod table;

use dixel_conformance::Scratch;

use crate::{Case, compile_with_dxc};

/// The messages of the rows on which DXC's verdict is not `compiles`.
fn surprises(scratch: &str, table: &str, compiles: bool) -> Vec<String> {
    let (scratch, rows) = (Scratch::new(scratch), table::rows(table));
    let case = |(index, row): (usize, &table::Row)| Case {
        source: scratch.write(&format!("{index}.hlsl"), &row.source),
        flags: row.flags.to_owned(),
    };
    let verdicts = compile_with_dxc(&scratch, &rows.iter().enumerate().map(case).collect::<Vec<_>>());
    let surprising = rows.iter().zip(verdicts).filter(|(_, output)| output.is_some() != compiles);
    surprising.map(|(row, _)| row.message.to_owned()).collect()
}

#[test]
fn dxc_refuses_what_is_wrong() {
    assert_eq!(surprises("hlsl-wrong", table::WRONG, false), [""; 0]);
}

#[test]
fn dxc_compiles_what_is_unsupported() {
    assert_eq!(surprises("hlsl-unsupported", table::UNSUPPORTED, true), [""; 0]);
}
