//! The flags for debug information.
//!
//! DXC refuses those that lack `-Zi` or contradict each other. Here they get a note, or the one that asks for more wins.

use std::{ffi::OsString, path::Path};

use super::{
    Output,
    settle::Draft,
    split::{Given, Line, split},
    table::Form,
};
use crate::{Code, Severity, driver::DebugInfo};

#[derive(Default)]
pub struct DebugFlags {
    pub is_full: bool,
    pub is_slim: bool,
    pub embeds: bool,
    pub strips: bool,
    pub is_private: bool,
    pub strips_private: bool,
    pub hashes_sources: Option<bool>,
}

/// The longest name of a PDB that a container can hold.
const MAX_NAME_BYTES: usize = u16::MAX as usize;

/// As dxc tells it, on any host.
pub fn is_folder(path: &Path) -> bool {
    matches!(path.as_os_str().as_encoded_bytes(), [] | [.., b'/' | b'\\'])
}

impl Draft {
    pub fn settle_debug(&mut self, line: &Line) {
        let DebugFlags { is_full, is_slim, embeds, strips, is_private, strips_private, hashes_sources } = self.debug;
        let path = self.arguments.outputs.get(&Output::Pdb).cloned();
        if !(is_full || is_slim) || !cfg!(feature = "debug-info") {
            self.arguments.outputs.remove(&Output::Pdb);
            if is_full || is_slim {
                let message = "debug information needs the cargo feature `debug-info` of dixel";
                self.remark(Severity::Note, Code::NoDebugInformation, message);
            } else if embeds || hashes_sources.is_some() || path.is_some() {
                self.remark(
                    Severity::Note,
                    Code::NoDebugInformation,
                    "without -Zi or -Zs there is no debug information",
                );
            }
            return;
        }
        // As dxc does, the command keeps what would otherwise be lost.
        self.arguments.implies_embedding = is_full && !embeds && !strips && !is_private && path.is_none();
        let is_embedded = (embeds && !strips) || self.arguments.implies_embedding;
        let debug = &mut self.arguments.options.debug;
        debug.level = match (is_full, is_embedded) {
            (true, true) => DebugInfo::Embedded,
            (true, false) => DebugInfo::Separate,
            (false, _) => DebugInfo::Sources,
        };
        debug.hashes_sources = hashes_sources == Some(true);
        debug.has_private_pdb = is_private && !strips_private;
        let name = path.filter(|path| !is_folder(path)).map(|path| path.to_string_lossy().into_owned());
        debug.pdb_name = name.filter(|name| name.len() <= MAX_NAME_BYTES);
        debug.flags = Some(line.flags.iter().filter(|given| is_recorded(given)).flat_map(as_pairs).collect());
    }
}

/// The options give the first three, which a caller may yet change. dxc takes no language, and no empty path.
fn is_recorded(given: &Given) -> bool {
    let is_hlsl = given.name == "x" && given.value().eq_ignore_ascii_case("hlsl");
    !matches!(given.name, "T" | "E" | "D") && !is_hlsl && (given.flag.form == Form::Alone || !given.value().is_empty())
}

fn as_pairs(given: &Given) -> Vec<(String, String)> {
    let mut values = given.values.iter().map(|value| value.to_string_lossy().into_owned());
    let first = values.next().unwrap_or_default();
    let own = match given.flag.form {
        Form::Prefix => (format!("{}{first}", given.name), String::new()),
        _ => (given.name.to_owned(), first),
    };
    [own].into_iter().chain(values.map(|value| (String::new(), value))).collect()
}

/// The flags among a debug module's words, each with its value. They may be those of any release of DXC.
#[cfg_attr(not(all(feature = "debug-info", feature = "validator")), allow(dead_code))]
pub fn pairs(words: &[String]) -> Vec<(String, String)> {
    const LENIENT: &str = "-Qunused-arguments";
    let words: Vec<OsString> = [LENIENT].into_iter().chain(words.iter().map(String::as_str)).map(Into::into).collect();
    let line = split(&words, &mut |_| Err(std::io::ErrorKind::NotFound.into())).unwrap_or_default();
    line.flags.iter().skip(1).flat_map(as_pairs).collect()
}
