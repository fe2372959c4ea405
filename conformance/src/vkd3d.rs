//! vkd3d, Wine's Direct3D 12. `tools/vkd3d/README.md` describes its command.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    process::Command,
    sync::Once,
};

use crate::in_parallel;

/// Files to a call, few enough for the call's time limit.
const BATCH: usize = 25;

fn vkd3d(verb: &str) -> Command {
    static INSTALL: Once = Once::new();
    let mut command = crate::tool("vkd3d", &INSTALL);
    command.arg(verb);
    command
}

/// What came of translating one container to SPIR-V.
#[derive(Debug)]
pub struct Reading {
    pub is_read: bool,
    /// Its errors and warnings.
    pub messages: Vec<String>,
}

pub fn read(files: &[PathBuf]) -> Vec<Reading> {
    let batches: Vec<_> = files.chunks(BATCH).collect();
    in_parallel(&batches, |batch| read_batch(batch)).into_iter().flatten().collect()
}

fn read_batch(files: &[PathBuf]) -> Vec<Reading> {
    let output = crate::run(vkd3d("read").args(files));
    let mut readings = Vec::<Reading>::new();
    for line in String::from_utf8_lossy(&output.stdout).lines() {
        match (line.strip_prefix("    "), readings.last_mut()) {
            (Some(message), Some(reading)) => reading.messages.push(message.to_owned()),
            _ => readings.push(Reading { is_read: line.starts_with("ok\t"), messages: Vec::new() }),
        }
    }
    assert_eq!(readings.len(), files.len(), "vkd3d stopped early: {}", String::from_utf8_lossy(&output.stderr));
    readings
}

/// The final words of each UAV by its register, such as `u0`, and of a draw's `target`.
pub type Outputs = BTreeMap<String, Vec<u32>>;

/// One dispatch or draw.
#[derive(Clone, Default)]
pub struct Run(Vec<String>);

impl Run {
    pub fn with(mut self, name: &str, value: impl std::fmt::Display) -> Self {
        self.0.push(format!("{name}={value}"));
        self
    }

    pub fn with_file(self, name: &str, file: &Path) -> Self {
        self.with(name, file.display())
    }

    pub fn outputs(&self) -> Result<Outputs, String> {
        let attempt = || crate::run(vkd3d("run").args(&self.0));
        // Rarely, lavapipe crashes on a shader that it otherwise runs. A crash that repeats is still a failure.
        let output = Some(attempt()).filter(|output| output.status.code().is_some()).unwrap_or_else(attempt);
        if !output.status.success() {
            return Err(format!(
                "{}: {}\n{}",
                self.0.join(" "),
                output.status,
                String::from_utf8_lossy(&output.stderr)
            ));
        }
        let named_words = |line: &str| {
            let (name, words) = line.split_once(' ').unwrap();
            (name.to_owned(), words.split(' ').map(|word| word.parse().unwrap()).collect())
        };
        Ok(String::from_utf8_lossy(&output.stdout).lines().map(named_words).collect())
    }
}
