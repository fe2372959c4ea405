//! DXC's results, kept in `${XDG_CACHE_HOME:-~/.cache}/dxref/results`.
//!
//! An entry is named by a digest of the version, the arguments and the source. It holds a line of JSON, and then the
//! container or the message. The JSON has a digest of each include that DXC looked for, so that a changed, removed or
//! newly shadowing include makes the entry stale.

use std::{
    fs::File,
    io::{Read, Seek, Write},
    path::PathBuf,
};

use dixel_container::digest::shader_hash;
use serde_json::{Map, Value, json};

use super::{Version, server::Reply};
use crate::job::{Job, Outcome};

/// Locked while it lives, so that only one process compiles a job and none reads half a result.
pub struct Entry<'a> {
    file: File,
    job: &'a Job,
}

fn digest(bytes: &[u8]) -> String {
    format!("{:032x}", u128::from_be_bytes(shader_hash(bytes)))
}

fn folder() -> PathBuf {
    let chosen = std::env::var_os("XDG_CACHE_HOME").filter(|folder| !folder.is_empty());
    chosen.map_or_else(|| std::env::home_dir().unwrap().join(".cache"), PathBuf::from).join("dxref/results")
}

impl<'a> Entry<'a> {
    pub fn lock(version: Version, job: &'a Job) -> Self {
        let source = std::fs::read(job.source()).unwrap_or_else(|error| panic!("{job}: {error}"));
        let key = digest(json!([job.arguments, digest(&source)]).to_string().as_bytes());
        let folder = folder().join(version.name()).join(&key[..2]);
        std::fs::create_dir_all(&folder).unwrap();
        let file = File::options().read(true).write(true).create(true).truncate(false).open(folder.join(key)).unwrap();
        file.lock().unwrap();
        Self { file, job }
    }

    fn digest_of_include(&self, path: &str) -> Value {
        std::fs::read(self.job.folder.join(path)).map_or(Value::Null, |bytes| digest(&bytes).into())
    }

    pub fn read(&mut self) -> Option<Outcome> {
        let mut bytes = Vec::new();
        self.file.read_to_end(&mut bytes).unwrap();
        let end = bytes.iter().position(|&byte| byte == b'\n')?;
        let header: Value = serde_json::from_slice(&bytes[..end]).ok()?;
        let body = &bytes[end + 1..];
        let mut includes = header["includes"].as_object()?.iter();
        if header["bytes"] != body.len() || includes.any(|(path, then)| self.digest_of_include(path) != *then) {
            return None;
        }
        let message = || String::from_utf8_lossy(body).into_owned();
        match header["outcome"].as_str()? {
            "compiled" => Some(Outcome::Compiled(body.to_vec())),
            "refused" => Some(Outcome::Refused(message())),
            "crashed" => Some(Outcome::Crashed(message())),
            _ => (header["limit"].as_f64()? >= self.job.limit.as_secs_f64()).then_some(Outcome::Hung),
        }
    }

    pub fn write(&mut self, reply: &Reply) {
        let mut includes = Map::new();
        for include in &reply.includes {
            let digest = self.digest_of_include(&include.path);
            // Wine ignores the case of names. A file that only it can find could change unnoticed.
            if include.was_found && digest.is_null() {
                return;
            }
            includes.insert(include.path.clone(), digest);
        }
        let (outcome, body): (_, &[u8]) = match &reply.outcome {
            Outcome::Compiled(container) => ("compiled", container),
            Outcome::Refused(message) => ("refused", message.as_bytes()),
            Outcome::Crashed(message) => ("crashed", message.as_bytes()),
            Outcome::Hung => ("hung", &[]),
        };
        let limit = self.job.limit.as_secs_f64();
        let header = json!({"outcome": outcome, "bytes": body.len(), "limit": limit, "includes": includes});
        self.file.set_len(0).unwrap();
        self.file.rewind().unwrap();
        self.file.write_all(&[format!("{header}\n").as_bytes(), body].concat()).unwrap();
    }
}
