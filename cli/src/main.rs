//! The `dixel` command.

mod arguments;
mod compile;
mod reflect;
mod target;

use std::{
    io::{Read, Write},
    path::Path,
    process::ExitCode,
    sync::Mutex,
};

use arguments::{Arguments, Command};

/// Why the command failed, as it is printed.
enum Failure {
    Input(String),
    Usage(String),
}

impl Failure {
    fn in_file(path: &Path, problem: impl std::fmt::Display) -> Self {
        Self::Input(format!("error: {}: {problem}\n", path.display()))
    }
}

fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    const MAX_MIB: u64 = 256;
    let mut bytes = Vec::new();
    let file = std::fs::File::open(path).and_then(|file| file.take((MAX_MIB << 20) + 1).read_to_end(&mut bytes));
    match file.map_err(|error| Failure::in_file(path, error))? as u64 {
        length if length > MAX_MIB << 20 => {
            Err(Failure::in_file(path, format_args!("it is larger than the limit of {MAX_MIB} MiB")))
        }
        _ => Ok(bytes),
    }
}

fn run(arguments: Arguments) -> Result<(), Failure> {
    let report = match arguments.command {
        Some(Command::Target { target }) => target::describe(&target)?,
        Some(Command::Reflect { file, json }) => reflect::describe(&file, json)?,
        None => return arguments.compile.as_ref().map_or(Ok(()), compile::run),
    };
    match std::io::stdout().write_all(report.as_bytes()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Failure::in_file("standard output".as_ref(), error))
        }
        _ => Ok(()),
    }
}

fn main() -> ExitCode {
    // naga recurses as deeply as its input nests. The stack's pages cost nothing until they are used.
    const STACK_BYTES: usize = 1 << 30;
    let arguments = Arguments::from_command_line();
    // The library turns naga's panics into errors, so a panic is told of only if it gets this far.
    static LAST_PANIC: Mutex<String> = Mutex::new(String::new());
    std::panic::set_hook(Box::new(|panic| {
        LAST_PANIC.lock().into_iter().for_each(|mut last| *last = panic.to_string())
    }));
    let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| run(arguments));
    let (status, message) = match worker.map(std::thread::JoinHandle::join) {
        Ok(Ok(Ok(()))) => return ExitCode::SUCCESS,
        Ok(Ok(Err(Failure::Input(message)))) => (1, message),
        Ok(Ok(Err(Failure::Usage(message)))) => (2, format!("error: {message}\n")),
        Ok(Err(_)) => (
            101,
            format!(
                "error: this is a bug in dixel, which {}\n",
                LAST_PANIC.lock().map_or(String::new(), |last| last.clone())
            ),
        ),
        Err(error) => (1, format!("error: cannot start a thread: {error}\n")),
    };
    eprint!("{message}");
    ExitCode::from(status)
}
