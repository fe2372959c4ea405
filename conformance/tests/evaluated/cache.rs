//! The pairs of containers that were found the same, kept in `${XDG_CACHE_HOME:-~/.cache}/dixel-evaluated`.
//!
//! An entry is named by a digest of both containers and of the evaluator's sources, and holds the comparison's shares.

use std::{
    path::{Path, PathBuf},
    sync::LazyLock,
};

use dixel_conformance::in_repository;
use dixel_container::digest::shader_hash;
use dixel_evaluator::{Comparison, RUNS, Share, Verdict};

static EVALUATOR: LazyLock<[u8; 16]> = LazyLock::new(|| digest_of_tree(&in_repository("conformance/evaluator/src")));

fn digest_of_tree(path: &Path) -> [u8; 16] {
    if path.is_file() {
        return shader_hash(&std::fs::read(path).unwrap());
    }
    let mut digests: Vec<_> = path.read_dir().unwrap().map(|entry| digest_of_tree(&entry.unwrap().path())).collect();
    digests.sort();
    shader_hash(digests.as_flattened())
}

fn entry(ours: &[u8], reference: &[u8]) -> PathBuf {
    let chosen = std::env::var_os("XDG_CACHE_HOME").filter(|folder| !folder.is_empty());
    let folder = chosen.map_or_else(|| std::env::home_dir().unwrap().join(".cache"), PathBuf::from);
    let key = shader_hash([*EVALUATOR, shader_hash(ours), shader_hash(reference)].as_flattened());
    folder.join(format!("dixel-evaluated/{:032x}", u128::from_be_bytes(key)))
}

fn read(entry: &Path) -> Option<Comparison> {
    let shares: [[u64; 2]; 3] = serde_json::from_slice(&std::fs::read(entry).ok()?).ok()?;
    let [reached, values, runs] = shares.map(|[part, whole]| Share { part, whole });
    Some(Comparison { verdict: Verdict::Same, reached, values, runs })
}

fn write(entry: &Path, comparison: &Comparison) {
    let shares = [comparison.reached, comparison.values, comparison.runs].map(|share| [share.part, share.whole]);
    std::fs::create_dir_all(entry.parent().unwrap()).unwrap();
    std::fs::write(entry, serde_json::to_vec(&shares).unwrap()).unwrap();
}

pub fn compare(ours: &[u8], reference: &[u8]) -> Comparison {
    let entry = entry(ours, reference);
    read(&entry).unwrap_or_else(|| {
        let comparison = dixel_evaluator::compare(ours, reference, RUNS);
        if comparison.verdict == Verdict::Same {
            write(&entry, &comparison);
        }
        comparison
    })
}
