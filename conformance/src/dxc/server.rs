//! A pool of `dxref serve` processes, each of which compiles one job at a time.

use std::{
    io::{BufRead, BufReader, Read, Write},
    process::{Child, ChildStdout, Command, Stdio},
    sync::{
        Mutex, Once,
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
};

use super::Version;
use crate::{
    deadline::{Deadline, POLL},
    job::{Job, Outcome},
};

/// DXC leaks memory, so a process is replaced after this many jobs.
const JOBS_IN_A_LIFE: u32 = 500;

pub struct Reply {
    pub outcome: Outcome,
    pub includes: Vec<Include>,
}

/// A file that DXC looked for.
pub struct Include {
    /// From the job's folder.
    pub path: String,
    pub was_found: bool,
}

/// A word, and the bytes that come with it.
type Message = (String, Vec<u8>);

struct Server {
    version: Version,
    process: Child,
    messages: Receiver<Message>,
    jobs_done: u32,
}

static IDLE: Mutex<Vec<Server>> = Mutex::new(Vec::new());

pub fn compile(version: Version, job: &Job) -> Reply {
    let idle = IDLE.lock().unwrap().extract_if(.., |server| server.version == version).next();
    // An earlier job may have damaged a process, and rarely Wine fails by itself. So only a second crash counts.
    let first = idle.unwrap_or_else(|| Server::start(version)).compile(job);
    first
        .filter(|reply| !matches!(reply.outcome, Outcome::Crashed(_)))
        .or_else(|| Server::start(version).compile(job))
        .unwrap_or_else(|| panic!("DXC {} does not start on {job}", version.name()))
}

impl Server {
    fn start(version: Version) -> Self {
        static INSTALL: [Once; 4] = [const { Once::new() }; 4];
        let dxref = || {
            let mut command = Command::new(crate::tool_path("dxref"));
            command.env("DXC", version.name());
            command
        };
        INSTALL[version as usize].call_once(|| drop(crate::run(&mut dxref())));
        let mut process =
            dxref().arg("serve").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let output = process.stdout.take().unwrap();
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || forward_messages(output, &sender));
        Self { version, process, messages, jobs_done: 0 }
    }

    /// Gives nothing if the process ends before it begins the job. A process that stays sound returns to the pool.
    fn compile(mut self, job: &Job) -> Option<Reply> {
        assert!(!job.arguments.concat().contains(['\t', '\n']), "{job}: an argument has a tab or a line break");
        let folder = std::path::absolute(&job.folder).unwrap();
        let line = format!("Z:{}\t{}\n", folder.display(), job.arguments.join("\t"));
        self.process.stdin.as_mut()?.write_all(line.as_bytes()).ok()?;

        let deadline = Deadline::new(format!("/proc/{}", self.process.id()).into(), job.limit);
        let mut includes = Vec::new();
        let mut has_started = false;
        let outcome = loop {
            let (word, bytes) = match self.next_message(&deadline) {
                Ok(message) => message,
                Err(_) if !has_started => return None,
                Err(outcome) => break outcome,
            };
            let text = || String::from_utf8_lossy(&bytes).trim_end_matches('\0').replace('\r', "");
            match word.as_str() {
                "started" => has_started = true,
                "compiled" => break Outcome::Compiled(bytes),
                "failed" => break failure(text()),
                _ => {
                    let path = text().trim_start_matches("Z:").replace('\\', "/");
                    includes.push(Include { path, was_found: word == "found" });
                }
            }
        };
        self.jobs_done += 1;
        if self.jobs_done < JOBS_IN_A_LIFE && matches!(outcome, Outcome::Compiled(_) | Outcome::Refused(_)) {
            IDLE.lock().unwrap().push(self);
        }
        Some(Reply { outcome, includes })
    }

    /// The error is the outcome of a job that gets no more messages.
    fn next_message(&mut self, deadline: &Deadline) -> Result<Message, Outcome> {
        loop {
            // Wine's background processes may hold the pipe open after the process has ended.
            let has_ended = self.process.try_wait().unwrap().is_some();
            match self.messages.recv_timeout(POLL) {
                Ok(message) => return Ok(message),
                Err(RecvTimeoutError::Timeout) if deadline.has_passed() => return Err(Outcome::Hung),
                Err(RecvTimeoutError::Timeout) if !has_ended => {}
                Err(_) => return Err(Outcome::Crashed("the process ended".into())),
            }
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        drop(self.process.kill());
        drop(self.process.wait());
    }
}

/// DXC catches many of its own crashes, and then fails with one of these messages or with none.
fn failure(message: String) -> Outcome {
    let lowercase = message.to_lowercase();
    let is_internal = ["internal compiler error", "llvm assert", "llvm unreachable", "argument of incompatible type"]
        .iter()
        .any(|sign| lowercase.contains(sign));
    if is_internal || message.trim().is_empty() { Outcome::Crashed(message) } else { Outcome::Refused(message) }
}

/// Skips whatever else DXC prints.
fn forward_messages(output: ChildStdout, sender: &Sender<Message>) -> Option<()> {
    let mut output = BufReader::new(output);
    loop {
        let mut line = Vec::new();
        output.read_until(b'\n', &mut line).ok().filter(|&count| count > 0)?;
        if let ["dxref", word, size] = String::from_utf8_lossy(&line).split_whitespace().collect::<Vec<_>>()[..] {
            let mut bytes = vec![0; size.parse().ok()?];
            output.read_exact(&mut bytes).ok()?;
            sender.send((word.to_owned(), bytes)).ok()?;
        }
    }
}
