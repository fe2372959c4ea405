//! The comments that say how to compile an input, and what must hold of the result.

use regex::bytes::{Regex, RegexBuilder};

/// A `// dxc:` line, and the patterns that follow it.
#[derive(Default)]
pub struct Run {
    pub arguments: String,
    has: Vec<Regex>,
    lacks: Vec<Regex>,
    errors: Vec<Regex>,
}

pub fn read(source: &str) -> Result<Vec<Run>, String> {
    let mut runs: Vec<Run> = Vec::new();
    for (key, value) in source.lines().filter_map(|line| line.strip_prefix("// ")?.split_once(": ")) {
        let patterns = match (key, runs.last_mut()) {
            ("dxc", _) => {
                runs.push(Run { arguments: value.to_owned(), ..Run::default() });
                continue;
            }
            ("has", Some(run)) => &mut run.has,
            ("lacks", Some(run)) => &mut run.lacks,
            ("error", Some(run)) => &mut run.errors,
            ("has" | "lacks" | "error", None) => return Err(format!("`// {key}:` comes before `// dxc:`")),
            _ => continue,
        };
        patterns.push(RegexBuilder::new(value).unicode(false).build().map_err(|error| error.to_string())?);
    }
    if runs.is_empty() { Err("it has no `// dxc:` line".into()) } else { Ok(runs) }
}

fn first_missing<'a>(patterns: &'a [Regex], text: &str) -> Option<&'a Regex> {
    patterns.iter().find(|pattern| !pattern.is_match(text.as_bytes()))
}

impl Run {
    pub fn check_listing(&self, listing: &str) -> Result<(), String> {
        if let Some(pattern) = self.errors.first() {
            return Err(format!("it compiles, instead of the error `{pattern}`"));
        }
        if let Some(pattern) = first_missing(&self.has, listing) {
            return Err(format!("its full listing lacks `{pattern}`"));
        }
        match self.lacks.iter().find(|pattern| pattern.is_match(listing.as_bytes())) {
            Some(pattern) => Err(format!("its full listing has `{pattern}`")),
            None => Ok(()),
        }
    }

    pub fn check_error(&self, message: &str) -> Result<(), String> {
        if self.errors.is_empty() || !self.has.is_empty() || !self.lacks.is_empty() {
            return Err(format!("it is refused:\n{message}"));
        }
        match first_missing(&self.errors, message) {
            Some(pattern) => Err(format!("its error lacks `{pattern}`:\n{message}")),
            None => Ok(()),
        }
    }
}
