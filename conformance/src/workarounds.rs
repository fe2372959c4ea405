//! The known reasons why naga with DXC computes something else than dixel, each with a change that takes it away.
//! A difference is explained if such changes make it vanish.

use dixel::{Target, naga31::Shader};

use crate::{Scratch, job::Job, reference};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    /// An array of matrices in a struct lacks `row_major`, so DXC transposes it.
    TransposedMatrices,
    /// The helpers that store into a matrix of two rows take it by value.
    LostStores,
    /// An index into such a matrix is not clamped. Past the end, WGSL allows several results.
    UnclampedIndex,
    /// A `let` of a loop's body is evaluated again in `continuing`.
    RepeatedLet,
}

impl Cause {
    pub const ALL: [Self; 4] = [Self::TransposedMatrices, Self::LostStores, Self::UnclampedIndex, Self::RepeatedLet];
}

/// As [`reference::job`] for a generated program, but without these causes.
pub fn job(scratch: &Scratch, name: &str, wgsl: &str, target: Target, causes: &[Cause]) -> Job {
    let avoid =
        |cause, text: String, change: fn(&str) -> String| if causes.contains(&cause) { change(&text) } else { text };
    let shader = Shader::from_wgsl(&avoid(Cause::RepeatedLet, wgsl.to_owned(), with_variables_in_loops)).unwrap();
    let job = reference::job(scratch, name, shader.module(), "main", None, target, &Default::default());
    let hlsl = avoid(Cause::LostStores, std::fs::read_to_string(job.source()).unwrap(), with_inout_matrices);
    let hlsl = avoid(Cause::UnclampedIndex, hlsl, |text| with_clamped_rows(with_clamped_columns(text)));
    std::fs::write(job.source(), hlsl).unwrap();
    if causes.contains(&Cause::TransposedMatrices) { job.with(["-Zpr"]) } else { job }
}

/// A generated loop declares one name that its `continuing` can see, in its first line.
fn with_variables_in_loops(wgsl: &str) -> String {
    wgsl.replace("loop {\nlet ", "loop {\nvar ")
}

fn with_inout_matrices(hlsl: &str) -> String {
    let stores = |line: &str| line.starts_with("void SetMat") || line.starts_with("void __set_");
    hlsl.lines().map(|line| line.replacen('(', if stores(line) { "(inout " } else { "(" }, 1) + "\n").collect()
}

/// The last column becomes the default. The helpers' switches have a line to a case, unlike the program's own.
fn with_clamped_columns(hlsl: &str) -> String {
    let is_column = |line: &str| line.starts_with("    case ") && line.ends_with('}');
    let lines: Vec<_> = hlsl.lines().filter(|&line| line != "    default: { return (float2)0; }").collect();
    let rewrite = |(index, &line): (usize, &&str)| {
        let is_last = is_column(line) && !is_column(lines[index + 1]);
        format!("{}{line}\n", if is_last { "    default:" } else { "" })
    };
    lines.iter().enumerate().map(rewrite).collect()
}

/// Each column is a member that ends in its number. Of two rows, every index but zero means the second.
fn with_clamped_rows(hlsl: String) -> String {
    let starts = (0..4).flat_map(|column| ["vec_idx", "naga_mod"].map(|index| (column, index)));
    starts.fold(hlsl, |text, (column, index)| {
        text.replace(&format!("_{column}[{index}"), &format!("_{column}[0u != {index}"))
    })
}
