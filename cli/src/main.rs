//! The `dixel` command.

mod build;
mod commands;
mod compile;
mod completions;
mod files;
mod header;
mod help;
mod inspect;
mod outline;
mod reflect;
mod target;

use std::{ffi::OsString, io::Write, path::Path, process::ExitCode, sync::Mutex};

use commands::Command;
use dixel::Code;

/// The library needs at most 1 MB of stack. The work has a thread of its own, so that no smaller limit applies to it.
const STACK_BYTES: usize = 8 << 20;

/// Why the command failed, as it is printed.
enum Failure {
    Input(String),
    Usage(String),
}

impl Failure {
    fn input(problem: impl std::fmt::Display) -> Self {
        Self::Input(format!("error: {problem}\n"))
    }

    fn usage(problem: impl std::fmt::Display) -> Self {
        Self::Usage(format!("error: {problem}\n"))
    }

    fn in_file(path: &Path, problem: impl std::fmt::Display) -> Self {
        Self::input(format_args!("{}: {problem}", path.display()))
    }

    fn text(&self) -> &str {
        let (Self::Input(text) | Self::Usage(text)) = self;
        text
    }
}

/// A refusal of the arguments.
impl From<dixel::Error> for Failure {
    fn from(error: dixel::Error) -> Self {
        if error.code() == Code::Usage { Self::usage(error) } else { Self::input(error) }
    }
}

/// Writes to standard output. A reader that has seen enough is no failure.
fn print(text: impl AsRef<[u8]>) -> Result<(), Failure> {
    let mut out = std::io::stdout();
    match out.write_all(text.as_ref()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Failure::in_file("standard output".as_ref(), error))
        }
        _ => Ok(()),
    }
}

/// Writes to standard error, where a failure can be told to no one.
fn tell(text: &str) {
    let _ = std::io::stderr().write_all(text.as_bytes());
}

/// glibc grows a thread's heap a page at a time, and gives memory back after each compile, at a system call each. Once
/// it has freed a large block it keeps twice as much, so a smaller one then makes room for good. No page is touched.
fn make_room_on_heap() {
    for mib in [16, 12] {
        let mut block = Vec::<u8>::new();
        _ = block.try_reserve(mib << 20);
        std::hint::black_box(block);
    }
}

fn run(words: &[OsString]) -> Result<(), Failure> {
    make_room_on_heap();
    match words.get(1) {
        None => Err(Failure::Usage(help::summary())),
        Some(first) if first == "help" && words.len() == 2 => print(help::full()),
        Some(first) if !Command::is_named(first) => compile::run(&words[1..]),
        Some(_) => match Command::read(words) {
            Command::Build(options) => build::run(&options),
            Command::Reflect { file, json } => print(reflect::describe(&file, json)?),
            Command::Dump { file } => inspect::dump(&file),
            Command::Validate { files, dxv_path } => inspect::validate(&files, dxv_path.as_deref()),
            Command::Sign { file, output } => inspect::sign(&file, output.as_deref()),
            Command::Target { target } => print(target::describe(&target)?),
            Command::Completions { shell } => print(completions::script(shell)),
        },
    }
}

fn main() -> ExitCode {
    // The library turns naga's panics into errors, so a panic is told of only if it gets this far.
    static LAST_PANIC: Mutex<String> = Mutex::new(String::new());
    std::panic::set_hook(Box::new(|panic| {
        LAST_PANIC.lock().into_iter().for_each(|mut last| *last = panic.to_string())
    }));
    let words: Vec<_> = std::env::args_os().collect();
    let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || run(&words));
    let (status, message) = match worker.map(std::thread::JoinHandle::join) {
        Ok(Ok(Ok(()))) => return ExitCode::SUCCESS,
        Ok(Ok(Err(Failure::Input(message)))) => (1, message),
        Ok(Ok(Err(Failure::Usage(message)))) => (2, message),
        Ok(Err(_)) => {
            let panic = LAST_PANIC.lock().map_or(String::new(), |last| last.clone());
            (101, format!("error: this is a bug in dixel, which {panic}\n"))
        }
        Err(error) => (1, format!("error: cannot start a thread: {error}\n")),
    };
    tell(&message);
    ExitCode::from(status)
}
