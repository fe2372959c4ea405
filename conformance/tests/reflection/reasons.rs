//! Why two reflections may differ.

use crate::facts::{Difference, Facts};

/// Under a line that gives the reason, `FILE: TEXT` excuses the facts of that file whose keys hold the text.
const KNOWN: &str = include_str!("known.txt");

pub fn of_reading((key, ours, theirs): Difference, all_theirs: &Facts) -> Option<&'static str> {
    if key.starts_with("counts:") && all_theirs.get("counts: total") == Some("0") {
        return Some("Direct3D counts no instructions once reflection is stripped");
    }
    let (ours, theirs) = ours.zip(theirs)?;
    let is_trimmed = |whole: &str| whole.trim_start_matches(|letter| "struct.".contains(letter)) == theirs;
    (key.ends_with(" name") && (is_trimmed(ours) || is_trimmed(&format!("class.{ours}"))))
        .then_some("Direct3D takes the letters of `struct.` off the start of a name")
}

pub fn of_writing((key, ours, theirs): Difference, label: &str) -> Option<&'static str> {
    if key.starts_with("counts:") {
        return Some("the instructions are others");
    }
    let bits = |value: Option<&str>| value?.parse::<u64>().ok().filter(|_| key.ends_with(" requires"));
    match bits(ours).zip(bits(theirs)) {
        Some((ours, theirs)) if ours & !theirs == 0 => Some("ours requires less of a device"),
        _ => listed(label, key),
    }
}

fn listed(label: &str, key: &str) -> Option<&'static str> {
    let file = label.split(' ').next()?;
    let excuses =
        |line: &str| line.split_once(": ").is_some_and(|(name, text)| file.ends_with(name) && key.contains(text));
    let group = KNOWN.split("\n\n").find(|group| group.lines().skip(1).any(excuses))?;
    group.lines().next()?.strip_prefix("# ")
}
