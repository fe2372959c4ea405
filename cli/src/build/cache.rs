//! Outcomes of earlier builds. A permutation's entry names its parts by their digests, so each is stored and read once.

use std::{
    collections::{HashMap, HashSet},
    io,
    path::Path,
    sync::{Arc, LazyLock, Mutex},
};

use blake3::Hash;
use serde_json::{Value, json};

use super::{
    lock,
    outcome::{Message, Outcome, Pdb},
    permutation::Permutation,
    sources::{Observation, Sources},
    store::Store,
};

/// Stands for all that decides an outcome, but for the files that are read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key(Hash);

impl Key {
    pub fn of(permutation: Permutation) -> Self {
        // Builds of one version may differ, so the program's file counts too.
        static COMPILER: LazyLock<String> = LazyLock::new(|| {
            let program = std::env::current_exe().and_then(|path| path.metadata());
            format!("{} {:?}", dixel::VERSION, program.map(|it| (it.len(), it.modified().ok())).ok())
        });
        let shader = permutation.shader;
        let all = (&*COMPILER, &shader.file, shader.pdb_folder.is_some(), permutation.options());
        Self(blake3::hash(format!("{all:?}").as_bytes()))
    }
}

/// By digest. `None` stands for a part that is missing, damaged or out of date.
type Known<T> = Mutex<HashMap<Hash, Option<Arc<T>>>>;

/// The folder, during one build.
pub struct Cache {
    store: Store,
    bytes: Known<[u8]>,
    messages: Known<[Message]>,
    observations: Known<[Observation]>,
    written: Mutex<HashSet<Hash>>,
    /// The first. A build goes on without its cache.
    failure: Mutex<Option<io::Error>>,
}

fn digest(value: &Value) -> Option<Hash> {
    value.as_str()?.parse().ok()
}

fn list<T>(bytes: Vec<u8>, item: impl Fn(&Value) -> Option<T>) -> Option<Arc<[T]>> {
    serde_json::from_slice::<Vec<Value>>(&bytes).ok()?.iter().map(item).collect()
}

fn read_observation(value: &Value) -> Option<Observation> {
    let path = value[1].as_str()?.into();
    match value[0].as_str()? {
        "file" => Some(Observation::File(path, digest(&value[2])?)),
        "listing" => Some(Observation::Listing(path, digest(&value[2])?)),
        _ => Some(Observation::Missing(path)),
    }
}

/// `None` if its path is not Unicode.
fn write_observation(observation: &Observation) -> Option<Value> {
    Some(match observation {
        Observation::File(path, digest) => json!(["file", path.to_str()?, digest.to_string()]),
        Observation::Listing(path, digest) => json!(["listing", path.to_str()?, digest.to_string()]),
        Observation::Missing(path) => json!(["missing", path.to_str()?]),
    })
}

impl Cache {
    pub fn open(folder: &Path) -> io::Result<Self> {
        let (bytes, messages, observations, written, failure) = Default::default();
        Ok(Self { store: Store::open(folder)?, bytes, messages, observations, written, failure })
    }

    fn part<T: ?Sized>(
        &self,
        known: &Known<T>,
        name: &Value,
        read: impl FnOnce(Vec<u8>) -> Option<Arc<T>>,
    ) -> Option<Arc<T>> {
        let name = digest(name)?;
        if let Some(part) = lock(known).get(&name) {
            return part.clone();
        }
        let part = self.store.get(name).and_then(read);
        lock(known).entry(name).or_insert(part).clone()
    }

    /// The outcome that was stored, if every file is as it saw it.
    pub fn get(&self, key: Key, sources: &Sources) -> Option<Outcome> {
        let entry: Value = serde_json::from_slice(&self.store.get(key.0)?).ok()?;
        let observations = self.part(&self.observations, &entry["observations"], |bytes| {
            list(bytes, read_observation).filter(|all| all.iter().all(|it| sources.still_holds(it)))
        })?;
        let message = |it: &Value| Some(Message { text: it[0].as_str()?.to_owned(), json: it[1].clone() });
        let messages = self.part(&self.messages, &entry["messages"], |bytes| list(bytes, message))?;
        let bytes = |name| self.part(&self.bytes, name, |bytes| Some(bytes.into()));
        let pdb = match entry["pdb_name"].as_str() {
            Some(name) => Some(Pdb { name: name.to_owned(), bytes: bytes(&entry["pdb"])? }),
            None => None,
        };
        Some(Outcome { container: Some(bytes(&entry["container"])?), pdb, messages, observations })
    }

    /// Gives its name.
    fn put_part(&self, contents: &[u8]) -> io::Result<String> {
        let name = blake3::hash(contents);
        if lock(&self.written).insert(name) {
            self.store.put(name, contents)?;
        }
        Ok(name.to_string())
    }

    /// A failed compile is not stored, since it may have stopped at a file that could not be read.
    pub fn put(&self, key: Key, outcome: &Outcome) {
        let observations = outcome.observations.iter().map(write_observation).collect::<Option<Value>>();
        let (Some(container), Some(observations)) = (&outcome.container, observations) else { return };
        let messages = Value::from_iter(outcome.messages.iter().map(|it| json!([it.text, it.json])));
        let put = || {
            let entry = json!({
                "observations": self.put_part(observations.to_string().as_bytes())?,
                "messages": self.put_part(messages.to_string().as_bytes())?,
                "container": self.put_part(container)?,
                "pdb": outcome.pdb.as_ref().map(|pdb| self.put_part(&pdb.bytes)).transpose()?,
                "pdb_name": outcome.pdb.as_ref().map(|pdb| &pdb.name),
            });
            self.store.put(key.0, entry.to_string().as_bytes())
        };
        if let Err(error) = put() {
            lock(&self.failure).get_or_insert(error);
        }
    }

    /// Brings the folder within its bound, if it has grown.
    pub fn close(self, most_bytes: u64) -> io::Result<()> {
        if !lock(&self.written).is_empty() {
            self.store.trim(most_bytes)?;
        }
        lock(&self.failure).take().map_or(Ok(()), Err)
    }
}
