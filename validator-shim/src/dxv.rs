//! The hand-off to Microsoft's own validator.

use std::{
    fs::{self, File},
    io,
    path::Path,
    process::{Command, Stdio},
};

/// What Microsoft's `dxv` says of a container.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    is_valid: bool,
    messages: String,
}

impl Verdict {
    /// Whether it accepted the container. A crash counts as a refusal.
    pub fn is_valid(&self) -> bool {
        self.is_valid
    }

    /// All that it printed.
    pub fn messages(&self) -> &str {
        &self.messages
    }
}

pub fn run_dxv(folder: &Path, container: &[u8]) -> io::Result<Verdict> {
    // An absolute path is never looked up in `PATH`.
    let program = std::env::current_dir()?.join(folder).join(format!("dxv{}", std::env::consts::EXE_SUFFIX));
    let run = || {
        let scratch = tempfile::tempdir()?;
        let (input, output) = (scratch.path().join("shader.dxil"), scratch.path().join("messages"));
        fs::write(&input, container)?;
        // Not a pipe, which anything that it leaves running would hold open.
        let file = File::create(&output)?;
        let status =
            Command::new(&program).arg(input).stdin(Stdio::null()).stdout(file.try_clone()?).stderr(file).status()?;
        let mut messages = String::from_utf8_lossy(&fs::read(output)?).trim_end().to_owned();
        if !status.success() && messages.is_empty() {
            messages = format!("dxv said nothing, and ended with {status}");
        }
        Ok(Verdict { is_valid: status.success(), messages })
    };
    run().map_err(|error: io::Error| {
        io::Error::new(error.kind(), format!("cannot run `{}`: {error}", program.display()))
    })
}
