//! What comes of compiling one permutation.

use std::{
    collections::{HashMap, HashSet},
    hash::Hash,
    sync::{Arc, Mutex},
};

use dixel::{Compiled, Compiler, Diagnostic, Source};
use serde_json::{Value, json};

use super::{
    lock,
    permutation::Permutation,
    sources::{Observation, Sources},
};

/// A diagnostic, for people and for tools.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Message {
    pub text: String,
    pub json: Value,
}

impl Message {
    pub fn of(diagnostic: &Diagnostic) -> Self {
        Self { text: diagnostic.render(), json: as_json(diagnostic) }
    }
}

fn as_json(it: &Diagnostic) -> Value {
    json!({
        "severity": it.severity().to_string(),
        "code": it.code().name(),
        "file": it.file(),
        "line": it.line(),
        "column": it.column(),
        "message": it.message(),
        "notes": Vec::from_iter(it.notes().iter().map(as_json)),
    })
}

#[derive(Clone)]
pub struct Pdb {
    pub name: String,
    pub bytes: Arc<[u8]>,
}

#[derive(Clone)]
pub struct Outcome {
    /// Nothing, if it failed.
    pub container: Option<Arc<[u8]>>,
    pub pdb: Option<Pdb>,
    pub messages: Arc<[Message]>,
    pub observations: Arc<[Observation]>,
}

/// Most permutations have parts in common, which are held once.
#[derive(Default)]
pub struct Parts {
    containers: Distinct<[u8]>,
    messages: Distinct<[Message]>,
    observations: Distinct<[Observation]>,
    by_tokens: Mutex<HashMap<Tokens, Compiled>>,
}

/// What a permutation of one shader preprocesses to.
#[derive(PartialEq, Eq, Hash)]
struct Tokens {
    shader: usize,
    digest: blake3::Hash,
}

type Distinct<T> = Mutex<HashSet<Arc<T>>>;

/// An equal value that is held already, or else this one.
fn shared<T: Eq + Hash + ?Sized>(all: &Distinct<T>, value: Arc<T>) -> Arc<T> {
    let mut all = lock(all);
    all.get(&value).cloned().unwrap_or_else(|| {
        all.insert(value.clone());
        value
    })
}

impl Parts {
    /// Two threads that meet the same tokens at the same time both compile them, rather than wait.
    fn compile_once(
        &self,
        compiler: &mut Compiler,
        source: Source,
        permutation: Permutation,
    ) -> dixel::Result<Compiled> {
        let options = permutation.options();
        if permutation.shader.axes.is_empty() {
            return compiler.compile_source(source, &options);
        }
        let mut unmet = None;
        let compiled = compiler.compile_permutation(source, &options, |fingerprint| {
            let tokens =
                Tokens { shader: std::ptr::from_ref(permutation.shader).addr(), digest: blake3::hash(fingerprint) };
            let earlier = lock(&self.by_tokens).get(&tokens).cloned();
            unmet = earlier.is_none().then_some(tokens);
            earlier
        })?;
        lock(&self.by_tokens).extend(unmet.map(|tokens| (tokens, compiled.clone())));
        Ok(compiled)
    }
}

pub fn compile(compiler: &mut Compiler, permutation: Permutation, sources: &Sources, parts: &Parts) -> Outcome {
    let mut seen = Vec::new();
    let source = Source::file(&permutation.shader.file).with_file_system("");
    let source = source.with_callback(|path| sources.read(path, &mut seen));
    let (diagnostics, pdb, container) = match parts.compile_once(compiler, source, permutation) {
        Ok(compiled) => {
            let name = compiled.pdb_name().filter(|_| permutation.shader.pdb_folder.is_some());
            let pdb = name.and_then(|name| Some(Pdb { name: name.to_owned(), bytes: compiled.pdb()?.into() }));
            (compiled.diagnostics().to_vec(), pdb, Some(shared(&parts.containers, compiled.output.into())))
        }
        Err(error) => (error.diagnostics(), None, None),
    };
    sources.add_listings(&mut seen);
    let messages = shared(&parts.messages, diagnostics.iter().map(Message::of).collect());
    Outcome { container, pdb, messages, observations: shared(&parts.observations, seen.into()) }
}
