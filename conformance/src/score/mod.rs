//! The scorer: how dixel does on each case of a corpus, against DXC. `docs/conformance.md` says what passes.

mod figures;
pub mod known;
mod traits;

use std::{fmt, path::PathBuf};

pub use figures::table;
use traits::Traits;
pub use traits::instruction_count;

use crate::{
    Scratch,
    corpus::Case,
    dxc, dxref, dxrun, in_parallel,
    job::{Job, Outcome},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Refused,
    Crashed,
    Hung,
    Invalid,
    WrongValues,
    /// DXC does not compile the case, so nothing can be compared.
    NoReference,
    LostEffect,
    OtherInterface,
    /// This and the next make the code worse, but the case still passes.
    ExtraFeature,
    MoreLocalMemory,
}

impl Kind {
    pub fn fails_the_case(self) -> bool {
        !matches!(self, Self::ExtraFeature | Self::MoreLocalMemory)
    }
}

#[derive(Clone, Debug)]
pub struct Fault {
    pub kind: Kind,
    /// One line.
    pub detail: String,
}

impl Fault {
    fn new(kind: Kind, detail: impl fmt::Display) -> Self {
        let text = detail.to_string();
        // Warnings come before an error.
        let line = text.lines().find(|line| line.contains("error")).or(text.lines().next()).unwrap_or_default();
        Self { kind, detail: line.trim().replace('\t', " ").chars().take(160).collect() }
    }
}

pub struct Score<'a> {
    pub case: &'a Case,
    pub faults: Vec<Fault>,
    /// Our count of instructions over DXC's.
    pub size: Option<f64>,
}

impl Score<'_> {
    pub fn passes(&self) -> bool {
        !self.faults.iter().any(|fault| fault.kind.fails_the_case())
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.faults.iter().any(|fault| fault.kind == kind)
    }
}

/// A case's valid container.
type Output = Result<PathBuf, Fault>;

/// Scores what `compile` makes of each case.
pub fn score<'a>(scratch: &Scratch, cases: &'a [Case], compile: impl Fn(&Job) -> Outcome + Sync) -> Vec<Score<'a>> {
    let indices = Vec::from_iter(0..cases.len());
    let mut outputs = in_parallel(&indices, |&index| match compile(&cases[index].job()) {
        Outcome::Compiled(container) => Ok(scratch.write(&format!("{index}-{}.dxil", cases[index].name()), container)),
        Outcome::Refused(message) => Err(Fault::new(Kind::Refused, message)),
        Outcome::Crashed(message) => Err(Fault::new(Kind::Crashed, message)),
        Outcome::Hung => Err(Fault::new(Kind::Hung, "")),
    });
    reject_invalid(cases, &mut outputs);
    in_parallel(&indices, |&index| {
        let case = &cases[index];
        let judged = outputs[index].clone().and_then(|file| {
            check_values(cases, &outputs, index)?;
            compare(scratch, case, &file)
        });
        judged.unwrap_or_else(|fault| Score { case, faults: vec![fault], size: None })
    })
}

fn reject_invalid(cases: &[Case], outputs: &mut [Output]) {
    // A library for linking offline is unsigned, and the validator takes none.
    let signed = cases.iter().zip(outputs).filter(|(case, output)| case.profile != "lib_6_x" && output.is_ok());
    let mut signed: Vec<_> = signed.map(|(_, output)| output).collect();
    let files: Vec<_> = signed.iter().flat_map(|output| output.as_ref().ok().cloned()).collect();
    for (output, verdict) in signed.iter_mut().zip(dxref::validate(&files)) {
        if let Err(message) = verdict {
            **output = Err(Fault::new(Kind::Invalid, message));
        }
    }
}

/// Runs a case that has expected values. A pixel shader runs after the vertex shader that comes just before it.
fn check_values(cases: &[Case], outputs: &[Output], index: usize) -> Result<(), Fault> {
    let Some(job) = cases[index].expected_values() else { return Ok(()) };
    let job = serde_json::from_slice(&std::fs::read(job).unwrap()).unwrap();
    let first = if cases[index].profile.starts_with("ps") { index - 1 } else { index };
    let shaders = outputs[first..=index].iter().map(|output| output.as_deref().map_err(Fault::clone));
    match dxrun::run_or_explain(&shaders.collect::<Result<Vec<_>, _>>()?, &job) {
        Ok(_) => Ok(()),
        Err((failure, message)) => Err(Fault::new(Kind::WrongValues, format_args!("{failure:?}: {message}"))),
    }
}

/// Where DXC's versions differ, dixel follows the newer. So that one is asked if the older finds a fault.
fn compare<'a>(scratch: &Scratch, case: &'a Case, file: &std::path::Path) -> Result<Score<'a>, Fault> {
    let name = file.file_stem().unwrap().to_str().unwrap();
    let Some(job) = case.job_for_dxc(scratch, name) else { return Ok(Score { case, faults: Vec::new(), size: None }) };
    let ours = Traits::of(&std::fs::read(file).unwrap(), case.is_hlsl());
    let against = |version| match dxc::compile(version, &job) {
        Outcome::Compiled(reference) => {
            scratch.write(&format!("{name}.dxc.dxil"), &reference);
            let theirs = Traits::of(&reference, case.is_hlsl());
            Ok(Score { case, faults: ours.faults_against(&theirs), size: Some(ours.size_against(&theirs)) })
        }
        failure => Err(Fault::new(Kind::NoReference, failure)),
    };
    match against(case.dxc_version()) {
        Ok(score) if score.faults.is_empty() => Ok(score),
        older => against(dxc::Version::V1_9).or(older),
    }
}
