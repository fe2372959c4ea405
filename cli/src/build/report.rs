//! The outcome of a build, for people and for tools.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

use serde_json::{Map, json};

use super::{Built, outcome::Message};
use crate::{Failure, files};

pub fn rendered(messages: &[Message]) -> String {
    messages.iter().map(|it| &*it.text).collect()
}

/// Each distinct message once, after every permutation that failed with it, or the first that it warns of.
pub fn messages(built: &[Built]) -> String {
    let (mut places, mut groups) = (HashMap::new(), Vec::<Vec<&Built>>::new());
    for it in built.iter().filter(|it| !it.outcome.messages.is_empty()) {
        let place = *places.entry(&it.outcome.messages).or_insert(groups.len());
        groups.resize_with(places.len(), Vec::new);
        groups[place].push(it);
    }
    let describe = |group: &Vec<&Built>| {
        let heading = match (&group[0].outcome.container, group.len() - 1) {
            (None, _) => group.iter().map(|it| format!("failed: {}\n", it.permutation)).collect(),
            (Some(_), 0) => format!("in {}:\n", group[0].permutation),
            (Some(_), more) => format!("in {} and {more} more:\n", group[0].permutation),
        };
        format!("{heading}{}\n\n", rendered(&group[0].outcome.messages).trim_end())
    };
    groups.iter().map(describe).collect()
}

pub fn json(
    output: Option<&Path>,
    built: &[Built],
    inputs: &[PathBuf],
    failure: Option<&Failure>,
    of_manifest: &[Message],
) -> String {
    let is_loose = output.is_some_and(|output| !files::is_pack_name(output));
    let messages = |it: &Built| match rendered(&it.outcome.messages) {
        text if it.outcome.container.is_none() => format!("{}\n", text.trim_end()),
        text => text,
    };
    let entries = built.iter().map(|it| {
        json!({
            "name": it.permutation.shader.name,
            "permutation": Map::from_iter(it.permutation.values().map(|(name, value)| (name.into(), value.into()))),
            "compiled": it.outcome.container.is_some(),
            "reused": it.is_reused,
            "file": is_loose.then(|| it.permutation.file_name()),
            "bytes": it.outcome.container.as_ref().map(|container| container.len()),
            "messages": messages(it),
            "diagnostics": Vec::from_iter(it.outcome.messages.iter().map(|it| &it.json)),
        })
    });
    let mut seen = HashSet::new();
    let distinct =
        of_manifest.iter().chain(built.iter().flat_map(|it| &*it.outcome.messages)).filter(|&it| seen.insert(it));
    let outcome = json!({
        "error": failure.map(Failure::text),
        "output": output.map(Path::to_string_lossy),
        "inputs": Vec::from_iter(inputs.iter().map(|path| path.to_string_lossy())),
        "diagnostics": Vec::from_iter(distinct.map(|it| &it.json)),
        "entries": Vec::from_iter(entries),
    });
    format!("{outcome:#}\n")
}
